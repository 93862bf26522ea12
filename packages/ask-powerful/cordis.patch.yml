- insert:
    - id: ask-powerful
      name: '@dsh-lean/ask-powerful'
