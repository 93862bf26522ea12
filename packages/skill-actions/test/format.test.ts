import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { isSkillName } from '@dsh-lean/core'
import { inLocale, type Text, textOfError } from '@dsh-lean/core/internal'
import { writeFiles } from '@dsh-lean/testkit'
import { Ajv2020 } from 'ajv/dist/2020.js'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { z } from 'zod'
import { draftManifest } from '../src/format/draft.ts'
import { Manifest } from '../src/format/manifest.ts'
import { aliasOf, NAME, selects } from '../src/format/names.ts'
import { loadSkill } from '../src/format/skill.ts'
import { watchSkillsFolder } from '../src/library/folder.ts'
import { digestOf } from '../src/library/trust.ts'
import { createMatcher } from '../src/triggers/match.ts'
import { standardSkill, tempFolder } from './support.ts'

const EXAMPLE = readFileSync(new URL('../examples/daily-report/manifest.yaml', import.meta.url), 'utf8')
const MINIMAL = 'name: a\ndescription: b\n'

const folderWith = (manifest: string, files: Record<string, string> = {}) =>
  tempFolder({ 'manifest.yaml': manifest, 'prompt.md': 'one\ntwo', 'actions/collect.py': '', ...files })

function load(manifest: string, files?: Record<string, string>) {
  const { folder: _, place: __, path: ___, ...skill } = loadSkill(folderWith(manifest, files))
  return skill
}

function faultOf(work: () => unknown): Text {
  try {
    work()
    return ''
  } catch (error) {
    return textOfError(error)
  }
}

describe('manifests', () => {
  test('name, description and the prompt are enough, and grant nothing', () => {
    expect(load(MINIMAL).permissions).toEqual({
      file: { read: [], write: [] },
      network: { enabled: false },
      shell: { enabled: false },
      env: [],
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
    [`${MINIMAL}permissions: { env: [KEY=secret] }`, /:3: .*only the name of a variable/],
    [EXAMPLE.replace('inputs: [date]', 'inputs: [date], args: [a]'), /:10: .*not both/],
    [EXAMPLE.replace('inputs: [date]', "args: ['--day={date}']"), /:10: .*write \{ input: date \}/],
    [MINIMAL + '#'.repeat(300_000), /over the limit/],
  ])('fault %# is told with file, line and cause', (manifest, message) => {
    expect(() => load(manifest)).toThrow(message)
    expect(
      inLocale(
        faultOf(() => load(manifest)),
        'zh',
      ),
    ).toMatch(/\p{Script=Han}/u)
  })

  test('a script that is a link out of the folder is refused', () => {
    const folder = folderWith(`${MINIMAL}actions: [{ name: a, script: link.py }]`)
    symlinkSync(join(tempFolder({ 'x.py': '' }), 'x.py'), join(folder, 'link.py'))
    expect(() => loadSkill(folder)).toThrow("leaves the skill's folder")
  })

  test('a folder that release 0.1.0 trusted has the same digest', () => {
    const folder = tempFolder({
      'manifest.yaml': `name: shout
description: Say a word in capitals
trigger: { type: keyword, words: [shout] }
param_schema: { type: object, properties: { word: { type: string } }, required: [word] }
actions: [{ name: upper, script: upper.mjs, inputs: [word] }]
`,
      'prompt.md': 'Repeat what the script prints.\n',
      'upper.mjs': 'console.log(process.argv[2].toUpperCase())\n',
    })
    expect(digestOf(folder)).toBe('8e7f3e73affb4fe615944774155d764b54f7b605c4b28b869fbfa517c200a5cf')
  })

  test('the published JSON Schema follows the code, and accepts the example', async () => {
    const schema = z.toJSONSchema(Manifest, { io: 'input' })
    await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../manifest.schema.json')
    const validate = new Ajv2020().compile(schema)
    const verdicts = [EXAMPLE, MINIMAL, 'name: a b', `${MINIMAL}mode: x`].map((text) => validate(parse(text)))
    expect(verdicts).toEqual([true, true, false, false])
  })
})

describe('triggers as people write them', () => {
  test.each([
    ['words: [日报，周报]', '写周报', '写月报'],
    ['words: report, summary', 'a summary', 'a story'],
    ["words: ['hello, world']", 'hello, world', 'hello there'],
    ['patterns: [/BUG-\\d+/i]', 'see bug-12', 'see bug-x'],
    ['patterns: [/api/]', 'GET /api/users', 'the api'],
    ['patterns: ["\\bBUG\\b"]', 'a bug here', 'debugging'],
    ['patterns:\n    - issue #\\d+ # by number', 'issue #12', 'an issue'],
    ['patterns:\n    - issue # a comment', 'an issue', 'tissu'],
  ])('%j fires on %j, and not on %j', (trigger, hit, miss) => {
    const skill = loadSkill(folderWith(`${MINIMAL}trigger:\n  ${trigger}`))
    const match = createMatcher([skill])
    expect([match(hit).hits.length, match(miss).hits.length, skill.doubts]).toEqual([1, 0, []])
  })

  test.each([
    ['words:\n    - issue #12', /:5: YAML takes "#12" for a comment/],
    ['words:\n    - report, summary', /:5: "report, summary" is one keyword/],
    ["words: ['BUG-\\d+']", /:4: .*looks like a regular expression/],
    ["patterns: ['/BUG-\\d+/']", /:4: the slashes/],
  ])('%j is ambiguous, so its line is named', (trigger, doubt) => {
    expect(load(`${MINIMAL}trigger:\n  ${trigger}`).doubts.map((text) => inLocale(text, 'en'))).toEqual([
      expect.stringMatching(doubt),
    ])
  })
})

describe('SKILL.md folders', () => {
  test('they load as they stand, in groups too, and a misnamed or faulty file is reported', () => {
    const root = tempFolder({
      'a/SKILL.md': `\uFEFF${standardSkill('a').replaceAll('\n', '\r\n')}`,
      'a/inner/SKILL.md': standardSkill('part-of-a'),
      'team/repo/skills/b/SKILL.md': standardSkill('b'),
      'team/README.md': '',
      'c/manifest.yml': '',
      'd/SKILL.md': '---\nname: My Skill\ndescription: d\n---',
      'notes.txt': '',
    })
    const read = watchSkillsFolder(root)
    expect(read().skills.map(({ name, prompt }) => [name, prompt])).toEqual([
      ['a', 'Instructions of a. See FORMS.md.'],
      ['b', 'Instructions of b. See FORMS.md.'],
    ])
    expect(read().broken.map(({ problem }) => inLocale(problem, 'en'))).toEqual([
      expect.stringMatching(/c: it holds manifest\.yml, but there is no manifest\.yaml/),
      expect.stringMatching(/SKILL\.md:2: "name" is "My Skill"/),
    ])
    expect(read()).toBe(read())
    writeFiles(root, { 'a/manifest.yaml': 'trigger: { words: [alpha] }', 'team/e/SKILL.md': standardSkill('e') })
    expect(read().skills.map(({ name, words }) => [name, ...words])).toEqual([['a', 'alpha'], ['e'], ['b']])
  })

  test('a manifest with its own name, description and template takes nothing from SKILL.md', () => {
    expect(load(MINIMAL, { 'SKILL.md': 'not even valid' })).toEqual(load(MINIMAL))
  })

  test('a drafted manifest loads, has an action for each program, and grants nothing', () => {
    const folder = tempFolder({
      'SKILL.md': `${standardSkill('kit')} Run python scripts/fill form.py\nSee scripts/helpers.py.`,
      'scripts/fill form.py': 'import os; os.environ["PDF_KEY"]',
      'scripts/main.ts': 'process.argv',
      'scripts/web/main.mjs': 'process.argv',
      'scripts/helpers.py': 'def help(): pass',
      'scripts/brief': '#!/usr/bin/env bash',
      'tests/test_main.py': 'import sys; sys.argv',
    })
    const draft = draftManifest(folder, loadSkill(folder).prompt)
    writeFiles(folder, { 'manifest.yaml': draft })
    const { actions, permissions } = loadSkill(folder)
    expect(actions.map(({ name }) => name)).toEqual(['fill_form', 'main', 'main_2'])
    expect(permissions).toEqual(Manifest.parse({}).permissions)
    expect(draft).toMatch(/# - \{ name: brief.*The scripts read PDF_KEY/s)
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
