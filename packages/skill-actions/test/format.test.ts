import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { isSkillName } from '@dsh-lean/core'
import { Ajv2020 } from 'ajv/dist/2020.js'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { z } from 'zod'
import { Manifest } from '../src/format/manifest.ts'
import { aliasOf, NAME, selects } from '../src/format/names.ts'
import { loadSkill } from '../src/format/skill.ts'
import { openShelf } from '../src/library/shelf.ts'
import { tempFolder } from './support.ts'

const EXAMPLE = readFileSync(new URL('../examples/daily-report/manifest.yaml', import.meta.url), 'utf8')
const MINIMAL = 'name: a\ndescription: b\n'

const folderWith = (manifest: string, files: Record<string, string> = {}) =>
  tempFolder({ 'manifest.yaml': manifest, 'prompt.md': 'one\ntwo', 'actions/collect.py': '', ...files })

function load(manifest: string, files?: Record<string, string>) {
  const { folder: _, place: __, ...skill } = loadSkill(folderWith(manifest, files), () => {})
  return skill
}

describe('manifests', () => {
  test('name, description and the prompt are enough, and grant nothing', () => {
    expect(load(MINIMAL).permissions).toEqual({
      file: { read: [], write: [] },
      network: { enabled: false },
      shell: { enabled: false },
    })
  })

  test('a BOM, CRLF, blank keys and other spellings read as the clean file', () => {
    const saved = (text: string) => `\uFEFF${text.replaceAll('\n', '  \r\n\r\n')}`
    expect(load(saved(EXAMPLE), { 'prompt.md': '\uFEFFone\r\ntwo\r\n' })).toEqual(load(EXAMPLE))
    const loose = 'mode: Manual\nenabled: No\nversion: 2\nactions:\ntrigger: { type: Keyword, words: 404 }'
    const strict = 'mode: manual\nenabled: false\nversion: "2"\ntrigger: { type: keyword, words: ["404"] }'
    expect(load(MINIMAL + loose)).toEqual(load(MINIMAL + strict))
  })

  test.each([
    ['name: a\ndescription: use when: reviewing', /manifest\.yaml:2: .*in quotes/],
    ['name: a', /manifest\.yaml:1: description is missing/],
    ['name: my skill\ndescription: b', /:1: name is "my skill"; expected letters/],
    [`${MINIMAL}mode: sometimes`, /:3: mode is "sometimes".*auto/],
    [
      `${MINIMAL}permissions:\n  file: {}\n  netwrok: {}`,
      /:5: unknown key "permissions\.netwrok"\. Did you mean "network"/,
    ],
    [`${MINIMAL}trigger: { type: regex, words: [a] }`, /:3: a regex trigger needs "patterns"/],
    [`${MINIMAL}trigger:\n  patterns:\n    - a\n    - (b`, /:6: Invalid regular expression/],
    [`${MINIMAL}actions:\n  - { name: a, script: ../x.py }`, /:4: "\.\.\/x\.py" leaves the skill's folder/],
    [`${MINIMAL}actions:\n  - { name: a, script: x.py }`, /:4: there is no file "x\.py"/],
    [`${MINIMAL}actions:\n  - { name: a, script: prompt.md }`, /:4: "prompt\.md" must end in one of \.py/],
    [`${MINIMAL}prompt_file: ../prompt.md`, /:3: .*leaves the skill's folder/],
    [EXAMPLE.replace('inputs: [date]', 'inputs: [day]'), /:10: the input "day" is not among/],
    [MINIMAL + '#'.repeat(300_000), /over the limit/],
  ])('fault %# is told with file, line and cause', (manifest, message) => {
    expect(() => load(manifest)).toThrow(message)
  })

  test('a script that is a link out of the folder is refused', () => {
    const folder = folderWith(`${MINIMAL}actions: [{ name: a, script: link.py }]`)
    symlinkSync(join(tempFolder({ 'x.py': '' }), 'x.py'), join(folder, 'link.py'))
    expect(() => loadSkill(folder, () => {})).toThrow("leaves the skill's folder")
  })

  test('a SKILL.md folder is left alone, and a misnamed manifest is reported', () => {
    const shelf = openShelf(tempFolder({ 'a/SKILL.md': '', 'b/manifest.yml': '', 'notes.txt': '' }))
    expect(shelf().broken.map(({ problem }) => problem)).toEqual([
      expect.stringMatching(/b: there is no manifest\.yaml/),
    ])
    expect(shelf()).toBe(shelf())
  })

  test('the published JSON Schema follows the code, and accepts the example', async () => {
    const schema = z.toJSONSchema(Manifest, { io: 'input' })
    await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../manifest.schema.json')
    const validate = new Ajv2020().compile(schema)
    const verdicts = [EXAMPLE, MINIMAL, 'name: a', `${MINIMAL}mode: x`].map((text) => validate(parse(text)))
    expect(verdicts).toEqual([true, true, false, false])
  })
})

describe('names', () => {
  test('every name has an alias that the host accepts and that the name selects', async () => {
    await fc.assert(
      fc.property(fc.stringMatching(NAME), (name) => {
        expect(isSkillName(aliasOf(name)) && selects(name, aliasOf(name))).toBe(true)
      }),
    )
  })

  test('a prefix is whole words unless it ends in *', () => {
    const selectors = ['projectA', 'projectA.', 'projectA.*', 'proj*', '*', 'proj', 'daily-report']
    expect(selectors.filter((selector) => selects(selector, 'projecta-daily-report'))).toEqual(selectors.slice(0, 5))
  })
})
