- insert:
    - id: max-compact
      name: '@dsh-lean/max-compact'
