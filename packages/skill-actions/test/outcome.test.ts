import { expect, test } from 'vitest'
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
  expect(judge('a', { stdout, stderr: '' }, 256).failure).toBe(failure)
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
