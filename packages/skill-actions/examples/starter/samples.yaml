- message: Please run starter on todo.txt
  params: { file: todo.txt }
  files:
    todo.txt: |
      milk
      eggs
  output: '"lines":2'
- params: { file: missing.txt }
  error: there is no
- message: Something else entirely
  trigger: false
