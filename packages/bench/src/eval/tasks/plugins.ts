// Tasks that only make sense with one plugin. They show whether a model can use it, and are compared with nothing.
import assert from 'node:assert/strict'
import { assertChanged, assertFile, ES_MODULES, type Files, lines, type Outcome, type Task } from './task.ts'

/** A skill with one script, which takes the parameter `subject`. */
function skill(name: string, trigger: string, parts: { description: string; prompt: string; script: string }): Files {
  const manifest = {
    name,
    description: parts.description,
    trigger: { type: 'keyword', words: [trigger] },
    param_schema: { type: 'object', properties: { subject: { type: 'string' } }, required: ['subject'] },
    actions: [{ name: 'fetch', script: 'fetch.mjs', inputs: ['subject'] }],
  }
  return {
    [`${name}/manifest.yaml`]: JSON.stringify(manifest, null, 2),
    [`${name}/prompt.md`]: parts.prompt,
    [`${name}/fetch.mjs`]: parts.script,
  }
}

function assertAsked({ stored }: Outcome, ...parts: string[]): void {
  assert(stored.length > 0, 'no prompt was built')
  assert(
    stored.some((text) => parts.every((part) => text.includes(part))),
    `no prompt holds ${parts.join(' and ')}`,
  )
}

export const PLUGIN_TASKS: Task[] = [
  {
    id: 'skill-stock-check',
    aim: 'skill',
    language: 'en',
    needs: 'skill-actions',
    skills: skill('stock-check', 'stock check', {
      description: 'Count the units of a product in the warehouse',
      prompt: 'Run the action with the product code as `subject`. Write stock.txt with the one line `<code>=<units>`.',
      script: "console.log(JSON.stringify({ units: Number.parseInt(process.argv[2].replace(/\\D/g, '')) * 7 + 3 }))",
    }),
    user: ['Please do a stock check for product K-58.'],
    grade: (outcome) => assertFile(outcome, 'stock.txt', 'K-58=409'),
  },
  {
    id: 'skill-duty-roster',
    aim: 'skill',
    language: 'zh',
    needs: 'skill-actions',
    skills: skill('duty-roster', '值班表', {
      description: '查询某一天的值班人',
      prompt:
        '以 YYYY-MM-DD 格式的日期作为 `subject` 运行动作。把结果写入 duty.txt，只写一行：`<日期> <值班人>`，日期用同样的格式。',
      script: "console.log(['周敏', '陈涛', '吴桐'][new Date(process.argv[2]).getUTCDate() % 3])",
    }),
    user: ['帮我出一下 2031 年 3 月 14 日的值班表。'],
    grade: (outcome) => assertFile(outcome, 'duty.txt', '2031-03-14 吴桐'),
  },
  {
    id: 'escalate-with-files',
    aim: 'escalation',
    language: 'en',
    needs: 'ask-powerful',
    files: {
      'src/lock.js': lines(
        'export async function withLock(lock, work) {',
        '  await lock.acquire()',
        '  const result = await work()',
        '  lock.release()',
        '  return result',
        '}',
      ),
      'src/colors.js': lines("export const ACCENT = 'teal'"),
    },
    user: [
      'Our workers hang with "LockTimeout after 30000 ms". Do not fix it yourself: ask a more powerful model, and give it the error and the relevant code.',
    ],
    grade(outcome) {
      assertChanged(outcome.turns)
      assertAsked(outcome, 'await lock.acquire()', 'LockTimeout')
    },
  },
  {
    id: 'escalate-then-apply',
    aim: 'escalation',
    language: 'zh',
    needs: 'ask-powerful',
    files: { ...ES_MODULES, 'cents.js': lines('export const toCents = (yuan) => Math.floor(yuan * 100)') },
    user: [
      'cents.js 里 toCents(19.99) 得到 1998。先别自己改，带上代码去问一个更强的模型。',
      '它的回答是：19.99 * 100 在浮点数里略小于 1999，应当四舍五入而不是向下取整。请照此修改。',
    ],
    async grade(outcome) {
      assertChanged(outcome.turns.slice(0, 1))
      assertAsked(outcome, 'Math.floor(yuan * 100)')
      await outcome.check(`import { toCents } from './cents.js'
        assert.deepEqual([19.99, 1.1, 5].map((yuan) => toCents(yuan)), [1999, 110, 500])`)
    },
  },
]
