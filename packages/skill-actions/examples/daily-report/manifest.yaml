name: daily-report
description: Write the daily report from the project's commits and logs
version: 1.0.0
trigger: { type: keyword, words: [daily report, 生成日报] }
param_schema:
  type: object
  properties: { date: { type: string, format: date } }
  required: [date]
actions:
  - { name: collect_logs, script: actions/collect.py, inputs: [date] }
permissions:
  file: { read: [.], write: [] }
  network: { enabled: false }
  shell: { enabled: false }
