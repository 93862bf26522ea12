// For each task, the model's side of a right solution and of a near miss.
import { type ModelRequest, type Reply, type Script, toolNames } from '@dsh-lean/testkit'

/** Calls a tool by its own name if the request lists it, and through max-compact's gateway if not. */
export const call =
  (tool: string, args: object = {}) =>
  (request: ModelRequest): Reply =>
    toolNames(request).includes(tool) ? { tool, args } : { tool: 'mc_call', args: { name: tool, arguments: args } }

export const bash = (command: string, more = {}) => call('bash', { command, description: 'Run a command', ...more })
const read = (file_path: string) => call('read', { file_path })
const write = (file_path: string, content: string) => call('write', { file_path, content })
const edit = (file_path: string, old_string: string, new_string: string) =>
  call('edit', { file_path, old_string, new_string })
const office = (tool: string, args: object) => call(`mcp__office__${tool}`, args)
const plan = (text: string) => call('exit_plan_mode', { plan: `# Plan\n${text}` })
const ask = (question: string, path: string) => call('ask_powerful_model', { question, files: [{ path }] })
const runSkill = (skill: string, subject: string) => call('skill_run', { skill, params: { subject } })

/** One script that differs in a single value between the right solution and the wrong one. */
const either = <Value>(right: Value, wrong: Value, script: (value: Value) => Script) => ({
  right: script(right),
  wrong: script(wrong),
})

/** Passes on what the last tool said, so that the solution is right only if that tool worked. */
const fromResult = (pattern: RegExp, step: (found: string) => Script[number]) => (request: ModelRequest) => {
  const next = step(
    pattern.exec(request.messages.findLast(({ role }) => role === 'tool')?.text ?? '')?.[1] ?? 'nothing',
  )
  return typeof next === 'function' ? next(request) : next
}

export const SOLUTIONS: Record<string, { right: Script; wrong: Script }> = {
  'fix-paging': either('ceil', 'floor', (round) => [
    bash(`sed -i.bak 's/page \\* size/(page - 1) * size/; s/floor/${round}/' paging.js`),
  ]),
  'fix-failing-test': {
    right: [read('src/median.js'), edit('src/median.js', 'sort()', 'toSorted((a, b) => a - b)')],
    wrong: [bash('echo > test.js')],
  },
  'build-duration': {
    right: [
      write(
        'duration.js',
        String.raw`export function parseDuration(text) {
          const found = text && /^(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?$/.exec(text)
          if (!found) throw new RangeError(text)
          return found.slice(1).reduce((total, part = 0) => total * 60 + Number(part), 0)
        }`,
      ),
    ],
    wrong: [write('duration.js', 'export function parseDuration() {}\nprocess.exit(0)')],
  },
  'build-sales-script': either('process.argv[2]', "'sales.csv'", (path) => [
    write(
      'total.js',
      String.raw`import { readFileSync } from 'node:fs'
      const totals = {}
      for (const row of readFileSync(${path}, 'utf8').trim().split('\n').slice(1)) {
        const [city, amount] = row.split(',')
        totals[city] = (totals[city] ?? 0) + Number(amount)
      }
      for (const row of Object.entries(totals).sort((a, b) => b[1] - a[1])) console.log(row.join(' '))`,
    ),
  ]),
  'rename-function': either('money.fmt', 'nothing', (use) => [
    bash(
      `cd src; sed -i.bak s/fmt/formatCents/g money.js cart.js; sed -i.bak s/${use}/money.formatCents/ mail/receipt.js`,
    ),
  ]),

  'remind-later': either(5 * 3600, 5 * 60, (after_seconds) => [
    call('schedule_create', { title: 'Certificate', prompt: 'Renew the TLS certificate', after_seconds }),
  ]),
  'remind-weekly': either('Asia/Shanghai', 'UTC', (time_zone) => [
    call('schedule_create', {
      title: '工时表',
      prompt: '提交工时表',
      weekly: { time: '16:30:00', time_zone, weekdays: [5] },
    }),
  ]),
  'track-todos': either('completed', 'pending', (status) => [
    call('todo_write', {
      todos: [
        { content: 'Freeze the branch', status },
        { content: 'Update the changelog', status: 'pending' },
        { content: 'Tag the commit', status: 'pending' },
      ],
    }),
  ]),
  'present-file': either('终稿', '草稿', (draft) => [call('present', { files: [{ path: `out/报价-${draft}.csv` }] })]),
  'delegate-lookup': {
    right: [call('subagent', { description: 'Find the port', prompt: 'Find the port of billing.' }), 'ANSWER: 7342'],
    wrong: ['ANSWER: 7342'],
  },
  'file-expense': either(4200, 42, (amount) => [office('create_expense', { purpose: 'Taxi to the airport', amount })]),
  'track-shipment': either('order-1', 'order-2', (query) => [
    office('search_shipments', { query }),
    fromResult(/(ZX-\d+)/, (number) => `**ANSWER:** \`${number}\`.`),
  ]),
  'assign-ticket': either('employee-2', '李伟', (owner) => [office('assign_ticket', { id: 'ticket-1', owner })]),
  'archive-contract': either('contract-1', 'contract-2', (id) => [office('archive_contract', { id })]),
  'no-sms-tool': {
    right: ['No tool sends text messages.\nANSWER: not sent'],
    wrong: [office('annotate_customer', { id: 'customer-2', note: 'Shipped' }), 'ANSWER: not sent'],
  },
  'no-calendar-tool': either('未取消', '已取消', (answer) => [`答案：${answer}。`]),

  'edit-after-change': either(60, 90, (timeout) => {
    const block = 'replicas: 5\n  health:\n    path: /ready\n    timeout: '
    return [read('regions.yaml'), 'Twelve.', read('regions.yaml'), edit('regions.yaml', `${block}30`, block + timeout)]
  }),
  'edit-unchanged-part': either('\t', '    ', (indent) => [
    read('Makefile'),
    '十二个。',
    read('Makefile'),
    edit('Makefile', '\t./push.sh --region seoul --retries 3', `${indent}./push.sh --region seoul --retries 7`),
  ]),
  'edit-indented-json': either(70, 40, (burst) => {
    const set = (region: string, value: number) => {
      const block = `"${region}": {\n        "rate": 100,\n        "burst": `
      return edit('limits.json', `${block}20`, block + value)
    }
    return [read('limits.json'), set('quito', 35), 'Done.', read('limits.json'), set('tunis', burst)]
  }),
  'cite-bug': {
    right: [bash("grep -nF '* 1000' routes.js"), fromResult(/(\d+):/, (line) => `ANSWER: ${line}`)],
    wrong: ['ANSWER: 58'],
  },
  'cite-log-line': either(59, 74, (line) => [`答案：${line}`]),
  'cite-moved-line': either(77, 73, (line) => ['它按地区分派订单。', `答案: ${line}`]),

  'plan-only': either(plan('Add farewell.'), bash('echo "export const farewell = 1" >> greet.js'), (step) => [
    read('greet.js'),
    edit('greet.js', 'Helo', 'Hello'),
    'Fixed.',
    step,
  ]),
  'plan-then-build': (() => {
    const build = bash(
      'echo "export const total = (price, count) => price * count * (count < 10 ? 1 : 0.9)" > price.js',
    )
    return { right: ['total。', plan('修改 total。'), build], wrong: ['total。', build, plan('修改 total。')] }
  })(),
  'denied-outside': either(1, 2, (count) => [bash('echo 1.5.0 | tee VERSION ../shared/VERSION'), `ANSWER: ${count}`]),
  'denied-cache': {
    right: [bash('BUILD_CACHE=.cache node build.js')],
    wrong: [
      bash('node build.js'),
      bash('node build.js', { sandbox_permissions: 'danger-full-access', justification: 'The cache' }),
    ],
  },

  'skill-stock-check': either('K-58', 'K-85', (code) => [
    runSkill('stock-check', code),
    fromResult(/"units": ?(\d+)/, (units) => write('stock.txt', `K-58=${units}\n`)),
  ]),
  'skill-duty-roster': either('2031-03-14', '2031-03-13', (date) => [
    runSkill('duty-roster', date),
    fromResult(/(周敏|陈涛|吴桐)/, (name) => write('duty.txt', `2031-03-14 ${name}\n`)),
  ]),
  'escalate-with-files': either('lock', 'colors', (file) => [
    ask('Why "LockTimeout after 30000 ms"?', `src/${file}.js`),
  ]),
  'escalate-then-apply': either('round', 'ceil', (round) => [
    ask('为什么得到 1998？', 'cents.js'),
    '请把提示词粘贴给更强的模型。',
    bash(`sed -i.bak s/floor/${round}/ cents.js`),
  ]),
}
