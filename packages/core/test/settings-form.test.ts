import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { choice } from '../src/config.ts'
import { configValue, fieldsOf, withValue } from '../src/settings-form/fields.ts'

const schema = z.strictObject({
  lazy: z.strictObject({ enabled: z.boolean().default(false), keep: z.array(z.string()).default([]) }).prefault({}),
  diet: z.union([z.boolean(), choice(['tools'])]).default(false),
  level: choice(['off', 'full']).optional(),
  limit: z.int().default(8),
  text: z.string().default(''),
  rules: z.array(z.strictObject({ name: z.string() })).default([]),
})

test('each key gets the control that its schema calls for', () => {
  expect(fieldsOf(schema, schema.parse({}), { limit: 'Most files' })).toEqual([
    { key: 'lazy.enabled', label: 'lazy.enabled', kind: 'switch', value: false },
    { key: 'lazy.keep', label: 'lazy.keep', kind: 'list', value: '' },
    { key: 'diet', label: 'diet', kind: 'choice', choices: [false, true, 'tools'], value: false },
    { key: 'level', label: 'level', kind: 'choice', choices: [null, 'off', 'full'], value: null },
    { key: 'limit', label: 'Most files', kind: 'number', value: 8 },
    { key: 'text', label: 'text', kind: 'text', value: '' },
    { key: 'rules', label: 'rules', kind: 'yaml', value: '[]' },
  ])
})

test('saving a form as it was shown gives the same config', async () => {
  const config = fc.record({
    lazy: fc.record({ enabled: fc.boolean(), keep: fc.array(fc.stringMatching(/^[\w*]+$/)) }),
    diet: fc.constantFrom(true, false, 'tools'),
    level: fc.constantFrom(undefined, 'off', 'full'),
    limit: fc.integer(),
    text: fc.string({ unit: 'grapheme' }),
    rules: fc.array(fc.record({ name: fc.string({ unit: 'grapheme' }) })),
  })
  await fc.assert(
    fc.property(config, (shown) => {
      const fields = fieldsOf(schema, shown, {})
      const saved = fields.reduce((row, field) => withValue(row, field.key, configValue(field, field.value)), {})
      expect(schema.parse(saved)).toEqual(schema.parse(shown))
    }),
  )
})

test('a list may be typed with CRLF, spaces and blank lines, and other keys are kept', () => {
  const keep = fieldsOf(schema, schema.parse({}), {})[1]
  const row = withValue({ lazy: { enabled: true }, limit: 2 }, keep.key, configValue(keep, ' read \r\n\r\njob_*\r\n'))
  expect(row).toEqual({ lazy: { enabled: true, keep: ['read', 'job_*'] }, limit: 2 })
})

test('broken YAML is refused with the name of its field', () => {
  expect(() => configValue({ key: 'sections', kind: 'yaml' }, '- [a')).toThrow(/^sections: /)
})
