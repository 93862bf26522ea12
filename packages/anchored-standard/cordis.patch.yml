- insert:
    - id: anchored-standard
      name: '@dsh-lean/anchored-standard'
