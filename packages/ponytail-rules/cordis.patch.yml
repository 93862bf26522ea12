- insert:
    - id: ponytail-rules
      name: '@dsh-lean/ponytail-rules'
