import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { shorten } from '../src/diet/shorten.ts'
import { indexEntries, writeIndex } from '../src/lazy/families.ts'
import { manualOf, manualsIn } from '../src/lazy/manual.ts'
import { sentencesOf } from '../src/sentences.ts'

const name = fc.stringMatching(/^(mcp__[a-z]{1,12}__)?[a-z]{1,6}(_[a-z]{1,6})?$/)
const prose = fc.oneof(fc.lorem({ mode: 'sentences' }), fc.string({ unit: 'grapheme' }))
const key = fc.constantFrom('description', 'title', 'items', 'properties', 'path')
const { schema } = fc.letrec((tie) => ({
  schema: fc.oneof(
    { maxDepth: 3 },
    fc.record({
      type: fc.constant('string'),
      description: prose,
      enum: fc.array(prose),
      default: fc.record({ description: prose }),
    }),
    fc.record({ type: fc.constant('array'), description: prose, items: tie('schema') }),
    fc.record({ type: fc.constant('object'), properties: fc.dictionary(key, tie('schema')), required: fc.array(key) }),
  ),
}))
const tool = fc.record({ name, description: prose, parameters: schema })

function withoutProse({ description: _, items, properties, ...rest }) {
  const members = Object.entries(properties ?? {}).map(([member, child]) => [member, withoutProse(child)])
  return { ...rest, items: items && withoutProse(items), members }
}

test('the diet changes only prose, and never lengthens a tool', async () => {
  await fc.assert(
    fc.property(tool, (full) => {
      const short = shorten(full)
      expect(withoutProse(short.parameters)).toEqual(withoutProse(full.parameters))
      expect(JSON.stringify(short).length).toBeLessThanOrEqual(JSON.stringify(full).length)
    }),
  )
})

test.each([
  'You must get the user’s approval before widening access.',
  'Always ask the user before deleting anything.',
  'Check with the user first when the command needs root.',
  'Never use sudo unless the user has agreed.',
  'Elevated rights require confirmation.',
  'Do not widen the sandbox without the user agreeing.',
  "Get the user's OK before you retry.",
  'Ask first if you need more.',
  '提升权限前必须先征得用户的允许。',
  '提权之前必须先询问用户。',
])('the diet keeps a rule in words that it has not seen: %s', (rule) => {
  const description = `Runs a program. It has a long history of its own. ${rule} Output is plain text.`
  expect(shorten({ name: 'run', description, parameters: {} }).description).toBe(`Runs a program. ${rule}`)
})

test('the diet keeps the list of a rule, and cuts no clause inside brackets', () => {
  const description = 'Runs a program. It is old. These need approval:\r\n- Deleting files\r\n- Pushing\r\nIt is fast.'
  const script = { description: 'Plain JavaScript text (await works; imports do not); keep it small' }
  const short = shorten({ name: 'run', description, parameters: { properties: { script } } })
  expect(short.description).toBe('Runs a program. These need approval: - Deleting files - Pushing')
  expect(short.parameters.properties.script.description).toBe('Plain JavaScript text (await works; imports do not)')
})

test('a mention of the user does not cost a parameter its meaning', () => {
  const since = { description: 'Start date in ISO 8601 format. Shown to the user. It has a long history.' }
  const short = shorten({ name: 'run', description: 'Runs.', parameters: { properties: { since } } })
  expect(short.parameters.properties.since.description).toBe('Start date in ISO 8601 format. Shown to the user.')
})

test('the index is bounded, and the same in any order', async () => {
  await fc.assert(
    fc.property(fc.uniqueArray(name, { maxLength: 400, size: 'max' }), (names) => {
      const index = writeIndex(indexEntries(names))
      expect(index.length).toBeLessThan(920)
      expect(writeIndex(indexEntries(names.toReversed()))).toBe(index)
    }),
    { numRuns: 30 },
  )
})

test('a manual is recognised in a result, whatever its text', async () => {
  await fc.assert(
    fc.property(tool, (full) => {
      expect(manualsIn(`Error\n${manualOf(full)}\nMore`)).toEqual([{ line: manualOf(full), name: full.name }])
    }),
  )
})

test('splitting into sentences loses nothing', async () => {
  await fc.assert(
    fc.property(fc.array(prose), (parts) => {
      expect(sentencesOf(parts.join('\n')).join('')).toBe(parts.join('\n'))
    }),
  )
})
