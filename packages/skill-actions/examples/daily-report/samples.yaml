- message: Write the daily report for 1 March
  params: { date: '2026-03-01' }
  files:
    logs/app.log: |
      2026-02-28 started the importer
      2026-03-01 shipped the importer
  output: shipped the importer
- message: 帮我生成日报
- message: The daily standup is at ten
  trigger: false
- params: { date: yesterday }
  error: YYYY-MM-DD
- params: { date: '2026-03-02' }
  output: '"entries": []'
