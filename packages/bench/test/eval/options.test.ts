import { expect, test } from 'vitest'
import { parseOptions } from '../../src/eval/options.ts'
import { schedule } from '../../src/eval/run.ts'

const env = { DEEPSEEK_API_KEY: ' sk-made-up\r\n' }
const parse = (args: string) => parseOptions(args.split(' ').filter(Boolean), env)
const LOCAL = '--base-url http://127.0.0.1:1/v1/ --model tiny'

test('a key is all that the default run needs, and it has a spending cap that holds at peak prices', () => {
  const options = parse('')
  expect(options).toMatchObject({
    key: 'sk-made-up',
    endpoint: { model: 'deepseek-flash' },
    spendingCap: { usd: 5, factor: 2 },
  })
  expect(options.chosenArms.map(({ name }) => name)).toEqual(['stock', 'lean'])
  expect(options.tasks.filter(({ needs }) => !needs).length).toBeGreaterThanOrEqual(24)
  expect(() => parseOptions([], {})).toThrow('Set DEEPSEEK_API_KEY')
})

test("another endpoint gets neither DeepSeek's key nor its prices", () => {
  expect(parse(LOCAL)).toMatchObject({
    key: '',
    prices: undefined,
    spendingCap: undefined,
    endpoint: { baseUrl: 'http://127.0.0.1:1/v1' },
  })
  expect(parse(`${LOCAL} --prices 0,1,2.5 --max-spend $3`)).toMatchObject({
    prices: { hit: 0, miss: 1, output: 2.5 },
    spendingCap: { usd: 3, factor: 1 },
  })
})

test('tasks are picked by id, glob, aim or language', () => {
  const ids = (filter: string) => parse(`--tasks ${filter}`).tasks.map(({ id }) => id)
  expect(ids('Sandbox，plan-*,fix-paging,')).toEqual([
    'fix-paging',
    'plan-only',
    'plan-then-build',
    'denied-outside',
    'denied-cache',
  ])
  expect(new Set(parse('--tasks zh').tasks.map(({ language }) => language))).toEqual(new Set(['zh']))
})

test.for([
  [`${LOCAL} --max-spend 1`, "--max-spend cannot be kept without this model's prices"],
  [`${LOCAL} --prices 0,0,0`, '--prices cannot be "0,0,0"'],
  ['--base-url http://127.0.0.1:1', '--base-url needs --model'],
  ['--base-url http://me:secret@127.0.0.1:1 --model tiny', 'with no password or query'],
  ['--model tiny', 'Expected flash or pro'],
  ['--context-window 8192', 'applies only with --base-url'],
  ['--max-spend lots', '--max-spend cannot be "lots"'],
  ['--repeats 0', 'Expected a whole number above 0'],
  ['--mix max-compact+nothing', '--mix cannot be "max-compact+nothing"'],
  ['--arms all', 'Expected stock or lean'],
  ['--tasks code,cod', '--tasks cannot be "cod"'],
  ['--task code', "Unknown option '--task'"],
] as const)('%s is refused', ([args, message]) => {
  expect(() => parse(args)).toThrow(message)
})

test('arms take turns to go first, and a task that needs a plugin runs only where that is', () => {
  const { tasks, arms } = parse('--tasks fix-*,skill-stock-check')
  expect(
    schedule(tasks, arms, 2)
      .map(({ arm }) => arm.name)
      .join(' '),
  ).toBe('stock lean lean stock lean lean stock stock lean lean')
})
