- insert:
    - id: skill-actions
      name: '@dsh-lean/skill-actions'
