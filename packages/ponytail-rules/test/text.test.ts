import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { isTask } from '../src/commands/task.ts'
import { Config } from '../src/config.ts'
import { isStopMessage, levelAfter } from '../src/level/session.ts'
import { configPath } from '../src/level/upstream.ts'
import { pollInRotation } from '../src/poll.ts'
import { payloadOf } from '../src/rules/payload.ts'
import { read, upstream } from './support.ts'

test("any body is filtered as upstream's builder filters it", async () => {
  const space = fc.constantFrom('', ' ', '  ', '\t')
  const label = fc.constantFrom('lite', 'Full', 'ULTRA', 'off', 'review', 'fully', 'full: x', 'lite** x **', '')
  const line = fc
    .tuple(
      fc.constantFrom('|', '-', ' -', '*', ''),
      space,
      fc.constantFrom('**', ''),
      space,
      label,
      space,
      fc.constantFrom('**', ':'),
      space,
      fc.constantFrom('|', '"', 'text', ''),
    )
    .map((parts) => parts.join(''))
  await fc.assert(
    fc.property(fc.array(line, { size: 'medium' }), fc.constantFrom('lite', 'full', 'ultra'), (lines, level) => {
      const body = lines.join('\n')
      const expected = `PONYTAIL MODE ACTIVE — level: ${level}\n\n${upstream.filterSkillBodyForMode(body, level)}`
      expect(payloadOf(body, level)).toBe(expected)
    }),
    { numRuns: 500 },
  )
})

test('an ordinary bullet that starts with a level word stays', () => {
  const body = '- Full: coverage is not a goal\n- full: "an example"\n| **ultra** | row |\n| **lite** | row |'
  expect(payloadOf(body, 'lite').split('\n').slice(2)).toEqual(['- Full: coverage is not a goal', '| **lite** | row |'])
})

const stops = (text: string) => isStopMessage({ source: { kind: 'user' }, content: [{ type: 'text', text }] })

test.each(['stop ponytail', 'Stop ponytail。', ' NORMAL  MODE!!\r\n', 'normal mode？', '关闭 Ponytail！', '正常模式'])(
  '%j is a stop phrase',
  (text) => expect(stops(text)).toBe(true),
)

test.each([
  'add a normal mode toggle',
  'stop ponytail from nagging',
  'stop ponytails',
  '"normal mode"',
  '正常模式下报错',
  '',
])('%j is not a stop phrase', (text) => expect(stops(text)).toBe(false))

test.each(['ponytail-stop', 'plugin:ponytail-stop'])('a stop note of 0.1.0 with the source kind %s is read', (kind) => {
  const after = (scope: string) => {
    const content = [{ type: 'text', text: `Ponytail is off for this ${scope}.` }]
    return levelAfter({ type: 'user/message', data: { source: { kind }, content } } as never)
  }
  expect([after('project'), after('session')]).toEqual([null, 'off'])
})

const SUBCOMMANDS = 'help status off lite full ultra on init default baseline skills review'.split(' ')

test.each([
  'fix it',
  'refactor',
  '写一个解析器',
  'full rewrite of the parser',
  'help me sort this',
  'review main.js',
  'add --force',
  '- one\n- two',
])('%j is a task', (input) => expect(isTask(input, SUBCOMMANDS)).toBe(true))

test.each([
  '',
  ' Ultra ',
  'ulta',
  'ulta --session',
  'lite --sesion',
  'lite session',
  'defualt lite',
  'default loud',
  'help init',
  '--help',
  'review',
])('%j is a subcommand, or a slip for one', (input) => expect(isTask(input, SUBCOMMANDS)).toBe(false))

test("upstream's config.json is where upstream looks for it", () => {
  const file = (...folder: string[]) => join(...folder, 'ponytail', 'config.json')
  expect(configPath({ XDG_CONFIG_HOME: 'xdg', APPDATA: 'app' }, 'win32', 'home')).toBe(file('xdg'))
  expect(configPath({ APPDATA: 'app' }, 'win32', 'home')).toBe(file('app'))
  expect(configPath({ XDG_CONFIG_HOME: '', APPDATA: 'app' }, 'darwin', 'home')).toBe(file('home', '.config'))
})

test('a step polls at most 16 files, and sees every change within one round', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 300 }), fc.nat(), fc.nat(40), (size, pick, earlierSteps) => {
      const values = Array.from({ length: size }, () => 'old')
      let polls = 0
      const look = pollInRotation(values.map((_, index) => () => ((polls += 1), values[index])))
      const unchanged = look('all')
      polls = 0
      for (let step = 0; step < earlierSteps; step += 1) expect(look('some')).toBe(unchanged)
      expect(polls).toBeLessThanOrEqual(16 * earlierSteps)

      values[pick % size] = 'new'
      expect(Array.from({ length: Math.ceil(size / 16) }, () => look('some')).at(-1)).toEqual(values)
    }),
  )
})

test.each([
  [{ placment: 'section' }, 'unknown key "placment". Did you mean "placement"?'],
  [{ defaultMode: 'review' }, 'defaultMode is "review"; expected one of "off"|"lite"|"full"|"ultra"'],
  [{ dirName: '../rules' }, 'dirName is "../rules"; expected the name of a folder'],
  [{ commandName: '/pt' }, 'commandName is "/pt"; expected a lower-case letter'],
])('the config %j is refused', (config, message) => {
  expect(Config['~standard'].validate(config)).toEqual({
    issues: [{ message: expect.stringContaining(`ponytail-rules: ${message}`) }],
  })
})

test("the README's table has every key with its default", () => {
  const table = read(import.meta.dirname, '../README.md')
    .split('## Config')[1]!
    .split('\n## ')[0]!
  const rows = [...table.matchAll(/^\| `(\w+)` +\| `(.+?)`/gm)].map(([, key, value]) => [key, value])
  const defaults = Object.entries({ baseline: 'off', ...Config.schema.parse({}) })
  expect(Object.fromEntries(rows)).toEqual(Object.fromEntries(defaults.map(([key, value]) => [key, String(value)])))
})
