- insert:
    - id: result-trim
      name: '@dsh-lean/result-trim'
