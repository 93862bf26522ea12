import { inLocale, textOfError } from '@dsh-lean/core/internal'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { argumentsOf } from '../src/run/arguments.ts'
import { mask } from '../src/run/environment.ts'
import { judge } from '../src/run/outcome.ts'
import { checkParams } from '../src/run/params.ts'
import { skillOf } from './support.ts'

test.each([
  ['{"error": "no data"}', 'no data'],
  ['working…\n{"error": {"code": 5}}\r\n', '{"code":5}'],
  [`{"data": "${'x'.repeat(500)}", "error": "past the cap"}`, 'past the cap'],
  ['{"error": ""}', undefined],
  ['{"error": null}', undefined],
  ['{"error": false}', undefined],
  ['{"error": []}', undefined],
  ['an error, in plain text', undefined],
])('output %# fails only with a non-empty JSON error', (stdout, failure) => {
  expect(judge('a', { stdout, stderr: '' }, 256).failure).toEqual(failure && { en: failure, zh: failure })
})

const withSchema = (properties: object, rest = {}) =>
  skillOf('s', { param_schema: { type: 'object', properties, ...rest } })

test('defaults are filled in, and each fault says what was expected', async () => {
  const skill = withSchema(
    { days: { type: 'integer', default: 7 }, tone: { enum: ['dry'] }, date: { type: 'string', format: 'date' } },
    { required: ['date'], additionalProperties: false },
  )
  expect(await checkParams(skill, { date: '2024-02-29' })).toEqual({ date: '2024-02-29', days: 7 })
  await expect(checkParams(skill, { date: '2023-02-29' })).rejects.toThrow('YYYY-MM-DD')
  await expect(checkParams(skill, { day: 1, tone: 'wet' })).rejects.toThrow(
    /date is missing; expected .*"format":"date".*day is unknown; expected only days, tone, date.*tone is "wet".*\["dry"\]/s,
  )
})

test('what no process could take, or no pattern could finish, is refused', async () => {
  const skill = withSchema({ a: { type: 'string', pattern: '^(z+)+$' } })
  await expect(checkParams(skill, { b: 'x\0' })).rejects.toThrow('b holds a NUL')
  await expect(checkParams(skill, { b: 'x'.repeat(70_000) })).rejects.toThrow('64 KiB')
  await expect(checkParams(skill, { a: `${'z'.repeat(60)}!` })).rejects.toThrow('too slow')
})

test('a fault in the parameters is told in Chinese too', async () => {
  const fault = await checkParams(withSchema({ days: { type: 'integer' } }), { days: 'x' }).catch(textOfError)
  expect(inLocale(fault as never, 'zh')).toContain('days 为 "x"；应当是 integer 类型')
})

const ARGS = [
  'convert',
  3,
  { input: 'file' },
  { input: 'to' },
  { input: 'tag', flag: '--tag' },
  { input: 'dry', flag: '-n' },
  { input: 'size', flag: '--size=' },
]
const argsFor = (params: Record<string, unknown>) =>
  argumentsOf(skillOf('s', { actions: [{ name: 'a', script: 'a.py', args: ARGS }] }).actions[0]!, params)

test.each([
  [{}, ''],
  [{ file: 'a', tag: null, dry: false }, ' a'],
  [{ file: ['a', 'b'], tag: ['x', 'y'], dry: true, size: 0 }, ' a b --tag x --tag y -n --size=0'],
])('args for %j', (params, rest) => {
  expect(argsFor(params).join(' ')).toBe(`convert 3${rest}`)
})

test('a later argument never takes the place of an omitted one', () => {
  expect(() => argsFor({ to: 'b' })).toThrow('to cannot be given without file')
})

test("a variable's value is masked wherever it stands, plain or escaped", async () => {
  const secret = fc.stringMatching(/^s3[a-z"\\ /+$&é]{6,20}k$/)
  await fc.assert(
    fc.property(secret, fc.string(), (value, around) => {
      const forms = [value, JSON.stringify(value), encodeURIComponent(value), btoa(unescape(encodeURIComponent(value)))]
      const masked = mask(forms.join(around), [['KEY', value]])
      expect(masked.split('[$KEY]')).toHaveLength(forms.length + 1)
    }),
  )
})
