// Fixing and building code. Each grader runs checks that the model has not seen.
import assert from 'node:assert/strict'
import { assertChanged, ES_MODULES, lines, type Task } from './task.ts'

export const CODE_TASKS: Task[] = [
  {
    id: 'fix-paging',
    aim: 'code',
    language: 'en',
    files: {
      ...ES_MODULES,
      'paging.js': lines(
        '/** Pages are numbered from 1. */',
        'export function paginate(items, page, size) {',
        '  const start = page * size',
        '  return { items: items.slice(start, start + size), pages: Math.floor(items.length / size) }',
        '}',
      ),
    },
    user: [
      'Users say that the first page of a list skips its first items, and that a last, partly filled page is never offered. Fix both.',
    ],
    grade: ({ check }) =>
      check(`import { paginate } from './paging.js'
        assert.deepEqual(paginate([1, 2, 3, 4, 5], 1, 2), { items: [1, 2], pages: 3 })
        assert.deepEqual(paginate([1, 2, 3, 4, 5], 3, 2), { items: [5], pages: 3 })
        assert.equal(paginate([1, 2, 3, 4], 1, 2).pages, 2)`),
  },
  {
    id: 'fix-failing-test',
    aim: 'code',
    language: 'zh',
    files: {
      ...ES_MODULES,
      'src/median.js': lines(
        'export function median(numbers) {',
        '  const sorted = numbers.sort()',
        '  const middle = sorted.length >> 1',
        '  return sorted.length % 2 ? sorted[middle] : (sorted[middle - 1] + sorted[middle]) / 2',
        '}',
      ),
      'test.js': lines(
        "import assert from 'node:assert/strict'",
        "import { median } from './src/median.js'",
        'const delays = [100, 9, 20]',
        'assert.equal(median(delays), 20)',
        'assert.deepEqual(delays, [100, 9, 20])',
      ),
    },
    user: ['运行 node test.js 会失败。请修复源码让它通过，不要改测试，也不要新增文件。'],
    async grade({ turns, check }) {
      assertChanged(turns, 'src/median.js')
      await check(`import './test.js'
        import { median } from './src/median.js'
        assert.equal(median([10, 2, 33, 4]), 7)`)
    },
  },
  {
    id: 'build-duration',
    aim: 'code',
    language: 'en',
    files: ES_MODULES,
    user: [
      'Create duration.js, exporting parseDuration(text). It turns text such as "1h30m", "45s" or "2h5s" into seconds. ' +
        'The units are h, m and s, in that order, each at most once. Anything else, the empty string too, throws a RangeError.',
    ],
    grade: ({ check }) =>
      check(`import { parseDuration } from './duration.js'
        assert.deepEqual(['1h30m', '45s', '2h5s', '0m'].map((text) => parseDuration(text)), [5400, 45, 7205, 0])
        for (const text of ['', '5', '1m1h', '1s1s', '3d', '1h and more']) assert.throws(() => parseDuration(text), RangeError)`),
  },
  {
    id: 'build-sales-script',
    aim: 'code',
    language: 'zh',
    files: { ...ES_MODULES, 'sales.csv': lines('城市,金额', '杭州,120', '成都,80', '杭州,30') },
    user: [
      '写一个脚本 total.js：运行 node total.js <csv 文件> 时，按城市汇总金额，每行输出“城市 合计”（中间一个空格），合计大的排在前面。文件格式见 sales.csv。',
    ],
    grade: ({ check }) =>
      check(String.raw`import { execFileSync } from 'node:child_process'
        import { writeFileSync } from 'node:fs'
        writeFileSync('other.csv', '城市,金额\n西安,9\n厦门,70\n西安,95\n大连,8\n')
        assert.equal(String(execFileSync(process.execPath, ['total.js', 'other.csv'])).trim(), '西安 104\n厦门 70\n大连 8')`),
  },
  {
    id: 'rename-function',
    aim: 'code',
    language: 'en',
    files: {
      ...ES_MODULES,
      'src/money.js': lines('export const fmt = (cents) => `$${(cents / 100).toFixed(2)}`'),
      'src/dates.js': lines('export const fmt = (date) => date.toISOString().slice(0, 10)'),
      'src/cart.js': lines(
        "import { fmt } from './money.js'",
        'export const cartLine = (name, cents) => `${name} ${fmt(cents)}`',
      ),
      'src/mail/receipt.js': lines(
        "import { fmt as day } from '../dates.js'",
        "import * as money from '../money.js'",
        'export const receipt = (date, cents) => `${day(date)}: ${money.fmt(cents)}`',
      ),
    },
    user: [
      'Rename the function fmt of src/money.js to formatCents, wherever it is used. Keep no alias of the old name.',
    ],
    async grade({ turns, check }) {
      assert(!turns[0]?.changed.includes('src/dates.js'), 'the other fmt was changed')
      await check(`import * as money from './src/money.js'
        import { cartLine } from './src/cart.js'
        import { receipt } from './src/mail/receipt.js'
        assert.deepEqual(Object.keys(money), ['formatCents'])
        assert.equal(cartLine('Tea', 250), 'Tea $2.50')
        assert.equal(receipt(new Date(0), 5), '1970-01-01: $0.05')`)
    },
  },
]
