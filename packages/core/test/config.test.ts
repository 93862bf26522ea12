import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { choice, defineConfig, explain } from '../src/index.ts'

const schema = z.strictObject({
  tone: choice(['plain', 'warm']).default('plain'),
  repeat: z.int().min(1).default(1),
  limits: z.strictObject({ maxBytes: z.int().default(10) }).prefault({}),
  targets: z.array(z.strictObject({ label: z.string() })).default([]),
  routes: z.record(z.string(), z.strictObject({ weight: z.number().default(1) })).default({}),
  proxy: z.strictObject({ address: z.string().default('') }).nullish(),
})
const { validate } = defineConfig('greeter', schema)['~standard']

function messages(input: unknown): string[] {
  const result = validate(input)
  return 'issues' in result ? result.issues.map(({ message }) => message) : []
}

test.each([undefined, null, {}])('the config %j means the defaults', (input) => {
  expect(validate(input)).toEqual({
    value: { tone: 'plain', repeat: 1, limits: { maxBytes: 10 }, targets: [], routes: {} },
  })
})

test('a choice ignores letter case and surrounding spaces', () => {
  expect(validate({ tone: ' Warm\r\n' })).toMatchObject({ value: { tone: 'warm' } })
})

test.each([
  [{ tone: 'Loud' }, 'tone is "Loud"; expected one of "plain"|"warm"'],
  [{ tone: false }, 'tone is false; expected one of "plain"|"warm"'],
  [{ repeat: '2' }, 'repeat is "2"; expected number, received string'],
  [{ repeat: Infinity }, 'repeat is Infinity; expected number, received Infinity'],
  [{ targets: [{}] }, 'targets.0.label is missing; expected string, received undefined'],
  ['warm', 'the value is "warm"; expected object, received string'],
])('%j is refused with plugin, key, value and what is allowed', (input, message) => {
  expect(messages(input)).toEqual([`greeter: ${message}`])
})

test.each([
  [{ tonne: 1 }, '"tonne". Did you mean "tone"? Allowed: tone, repeat, limits, targets, routes, proxy'],
  [{ limits: { maxbytes: 1 } }, '"limits.maxbytes". Did you mean "maxBytes"? Allowed: maxBytes'],
  [{ limits: { colour: 1 } }, '"limits.colour". Allowed: maxBytes'],
  [{ targets: [{ label: '', lable: 1 }] }, '"targets.0.lable". Did you mean "label"? Allowed: label'],
  [{ routes: { a: { wieght: 1 } } }, '"routes.a.wieght". Did you mean "weight"? Allowed: weight'],
  [{ proxy: { adress: '' } }, '"proxy.adress". Did you mean "address"? Allowed: address'],
])('the unknown key in %j is refused with the nearest valid one', (input, message) => {
  expect(messages(input)).toEqual([`greeter: unknown key ${message}`])
})

test('every fault gets a line, and a long value is cut', () => {
  const lines = messages({ tone: 'x'.repeat(10_000), repeat: 0, a: 1, b: 2 })
  expect(lines).toHaveLength(4)
  expect(lines[0]?.length).toBeLessThan(200)
})

test('explain serves input other than a row, without a plugin name', () => {
  const input = { repeat: 0 }
  expect(explain(schema, input, schema.safeParse(input).error!)).toEqual([
    'repeat is 0; Too small: expected number to be >=1',
  ])
})

test('whatever a patch file yields is accepted or explained, never thrown', async () => {
  const looped: unknown[] = []
  looped.push(looped)
  const value = fc.oneof(fc.anything({ withBigInt: true, withDate: true }), fc.constantFrom(looped, Math.max))
  const key = fc.constantFrom(...Object.keys(schema.shape), 'other')
  await fc.assert(
    fc.property(fc.dictionary(key, value), (input) => {
      expect(messages(input).length === 0).toBe(schema.safeParse(input).success)
    }),
  )
})
