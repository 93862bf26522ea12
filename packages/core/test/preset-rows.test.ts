import { expect, test } from 'vitest'
import { personaOf } from '../src/host/presets/persona.ts'
import { listRows, parseComposition, setRowEnabled } from '../src/preset-rows.ts'

const SOURCE = `# The shell differs by platform.
- id: bash
  name: tool-bash
  disabled: !!js process.platform === 'win32'
- id: web
  name: tool-web
  disabled: true
- id: planning
  name: cordis:group
  group: true
  config:
    - { id: todo, name: tool-todo }
    - { id: web, name: tool-web }
- id: review
  name: cordis:group
  group: true
  config:
    - { id: todo, name: tool-todo }
- name: nameless
`
const states = (composition) => Object.fromEntries(listRows(composition).map((row) => [row.path, row.enabled]))

test.each([SOURCE, `\uFEFF${SOURCE.replaceAll('\n', '\r\n')}`])('lists rows with their groups (%#)', (text) => {
  expect(states(parseComposition(text))).toEqual({
    bash: "process.platform === 'win32'",
    web: false,
    planning: true,
    'planning/todo': true,
    'planning/web': true,
    review: true,
    'review/todo': true,
    nameless: true,
  })
})

test('writing keeps comments and `!!js` conditions', () => {
  const written = parseComposition(SOURCE).toString()
  expect(written).toContain('# The shell differs by platform.')
  expect(written).toContain('disabled: !!js ')
  expect(parseComposition(written).toJS()[0].disabled).toEqual({ __jsExpr: "process.platform === 'win32'" })
})

test('bad YAML is refused with its line', () => {
  expect(() => parseComposition('- id: a\n  id: b')).toThrow('line 2')
})

test('switches a row by id or path, and an exact path wins', () => {
  const composition = parseComposition(SOURCE)
  expect(setRowEnabled(composition, 'web').enabled).toBe(true)
  setRowEnabled(composition, 'review/todo')
  setRowEnabled(composition, 'bash', false)
  expect(states(parseComposition(composition.toString()))).toMatchObject({
    web: true,
    'planning/web': true,
    'planning/todo': true,
    'review/todo': false,
    bash: false,
  })
})

test.each([
  ['bsh', /no row "bsh".*bash/],
  ['todo', /planning\/todo, review\/todo/],
  ['bash', /Say on or off/],
])('refuses to flip %s', (name, message) => {
  expect(() => setRowEnabled(parseComposition(SOURCE), name)).toThrow(message)
})

test("reads a preset's persona", () => {
  expect(personaOf(parseComposition(`- { name: '@deepseek-ai/dsh-persona', config: { prefix: Hi. } }`))).toBe('Hi.')
  expect(personaOf(parseComposition(SOURCE))).toBeUndefined()
})
