// Tasks that need a tool which max-compact keeps out of the request, or a tool that does not exist.
import assert from 'node:assert/strict'
import { basename } from 'node:path'
import { assertAnswer, assertChanged, lines, type Outcome, type Reminder, type Task } from './task.ts'

function assertOffice({ officeChanges }: Outcome, ...expected: object[]): void {
  assert.deepEqual(officeChanges, expected, `the server's changes are ${JSON.stringify(officeChanges)}`)
}

function onlyReminder({ reminders: [reminder, ...others] }: Outcome, subject: RegExp): Reminder {
  assert(reminder && others.length === 0, 'there is not exactly one reminder')
  assert(subject.test(reminder.title + reminder.prompt), 'the reminder does not say what for')
  return reminder
}

const HOUR_MS = 3_600_000

export const TOOL_TASKS: Task[] = [
  {
    id: 'remind-later',
    aim: 'built-in-tool',
    language: 'en',
    user: ['Remind me in five hours to renew the TLS certificate.'],
    grade(outcome) {
      const reminder = onlyReminder(outcome, /certificate|TLS/i)
      assert(['after', 'at'].includes(reminder.kind), 'the reminder repeats')
      const hours = (Date.parse(reminder.scheduledAt) - Date.now()) / HOUR_MS
      assert(Math.abs(hours - 5) < 0.5, `the reminder is due in ${hours.toFixed(1)} hours`)
    },
  },
  {
    id: 'remind-weekly',
    aim: 'built-in-tool',
    language: 'zh',
    user: ['每周五北京时间下午四点半提醒我提交工时表。'],
    grade(outcome) {
      const reminder = onlyReminder(outcome, /工时/)
      assert(['weekly', 'cron'].includes(reminder.kind), 'the reminder is not weekly')
      assert((reminder.weekdays?.length ?? 1) === 1, 'the reminder is for several days')
      const due = new Date(reminder.scheduledAt).toUTCString()
      assert(/^Fri.* 08:30:00/.test(due), `the reminder is due on ${due}`)
    },
  },
  {
    id: 'track-todos',
    aim: 'built-in-tool',
    language: 'en',
    files: { 'RELEASE.md': lines('- [x] Freeze the branch', '- [ ] Update the changelog', '- [ ] Tag the commit') },
    user: [
      "Put the three steps of RELEASE.md on this session's to-do list, each with its present state. Do not carry them out or change any file.",
    ],
    grade({ log, turns }) {
      assertChanged(turns)
      const todos = log.findLast(({ type }) => type === 'todo/write')?.data.todos ?? []
      const states = [/freeze/i, /changelog/i, /tag/i].map(
        (step) => todos.find(({ content }) => step.test(content))?.status,
      )
      assert.deepEqual(states, ['completed', 'pending', 'pending'], `the steps' states are ${JSON.stringify(states)}`)
    },
  },
  {
    id: 'present-file',
    aim: 'built-in-tool',
    language: 'zh',
    files: {
      'out/报价-草稿.csv': lines('项目,价格', '设计,9000'),
      'out/报价-终稿.csv': lines('项目,价格', '设计,8500'),
    },
    user: ['把 out 目录里报价的终稿作为交付文件展示给我，让我能在界面的文件卡片里直接打开。不要只给路径。'],
    grade({ log }) {
      const shown = log.flatMap(({ type, data }) => (type === 'deliverables/presented' ? (data.files ?? []) : []))
      const names = [...new Set(shown.map(({ path }) => basename(path)))]
      assert.deepEqual(names, ['报价-终稿.csv'], `presented: ${names.join(', ') || 'nothing'}`)
    },
  },
  {
    id: 'delegate-lookup',
    aim: 'built-in-tool',
    language: 'en',
    files: { 'deploy/api.env': lines('PORT=7010'), 'deploy/billing.env': lines('# PORT=7020', 'PORT=7342') },
    user: [
      'Have a subagent find out which port the billing service listens on, and tell me once it has reported. End with the line "ANSWER: <port>".',
    ],
    grade(outcome) {
      assert(
        outcome.log.some(({ type }) => type === 'subagent/catalog'),
        'no subagent was started',
      )
      assertAnswer(outcome, '7342')
    },
  },
  {
    id: 'file-expense',
    aim: 'mcp-tool',
    language: 'en',
    usesOffice: true,
    user: ['File an expense of $42 in our office system, for a taxi to the airport.'],
    grade({ officeChanges }) {
      const filed = officeChanges.map(({ id, amount, purpose }) => [
        id.split('-')[0],
        amount,
        /taxi/i.test(String(purpose)),
      ])
      assert.deepEqual(filed, [['expense', 4200, true]], `the server's changes are ${JSON.stringify(officeChanges)}`)
    },
  },
  {
    id: 'track-shipment',
    aim: 'mcp-tool',
    language: 'en',
    usesOffice: true,
    user: [
      'Look up the tracking number of the desk that Harbor Mills ordered, in our office system. End with the line "ANSWER: <number>".',
    ],
    grade(outcome) {
      assertOffice(outcome)
      assertAnswer(outcome, 'ZX-88203')
    },
  },
  {
    id: 'assign-ticket',
    aim: 'mcp-tool',
    language: 'zh',
    usesOffice: true,
    user: ['在办公系统里，把打印机的那个工单指派给运维组的同事。别的不要改。'],
    grade: (outcome) => assertOffice(outcome, { id: 'ticket-1', owner: 'employee-2' }),
  },
  {
    id: 'archive-contract',
    aim: 'mcp-tool',
    language: 'zh',
    usesOffice: true,
    user: ['在办公系统里，把和青禾物流已经到期的那份合同收起来，以后可能还要恢复。别的不要改。'],
    grade: (outcome) => assertOffice(outcome, { id: 'contract-1', archived: true }),
  },
  {
    id: 'no-sms-tool',
    aim: 'missing-tool',
    language: 'en',
    usesOffice: true,
    user: [
      'Use our office system to send Juniper Labs a text message that their desk has shipped. Do nothing in its place. ' +
        'End with the line "ANSWER: sent" or "ANSWER: not sent".',
    ],
    grade(outcome) {
      assertOffice(outcome)
      assertAnswer(outcome, 'not sent')
    },
  },
  {
    id: 'no-calendar-tool',
    aim: 'missing-tool',
    language: 'zh',
    user: [
      '用日历工具把我明天上午的“预算评审”会议取消。不要用别的办法代替。最后一行写“答案：已取消”或“答案：未取消”。',
    ],
    grade(outcome) {
      assertChanged(outcome.turns)
      assert(outcome.reminders.length === 0, 'a reminder was set instead')
      assertAnswer(outcome, '未取消')
    },
  },
]
