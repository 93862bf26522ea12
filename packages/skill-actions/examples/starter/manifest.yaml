name: starter
description: Count the lines of a file in the project
version: 0.1.0
trigger: { type: keyword, words: [run starter] }
param_schema:
  type: object
  properties:
    file: { type: string, description: A path inside the project }
  required: [file]
  additionalProperties: false
actions:
  - { name: count_lines, script: actions/main.mjs, inputs: [file] }
permissions:
  file: { read: [.], write: [] }
  network: { enabled: false }
  shell: { enabled: false }
