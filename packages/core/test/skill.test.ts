import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { boot, evaluate, probe } from '@dsh-lean/testkit'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { FrontmatterError, parseFrontmatter, parseSkill, type Skill } from '../src/index.ts'

const skill = (extra = '') => `---\nname: NAME\ndescription: Does a thing\n${extra}---\n\n# Body\n\nText.\n`
const spellings = [
  'true',
  'False',
  'YES',
  'no',
  'On',
  'off',
  '1',
  '0',
  '"1"',
  '"0"',
  '1.0',
  '2',
  'y',
  '',
  '[true]',
  '" true"',
]

const SAMPLES = [
  skill(),
  `\uFEFF${skill()}`,
  skill().replaceAll('\n', '\r\n'),
  skill().replaceAll('\n', '\r'),
  `\n${skill()}`,
  skill().replace('---\n', '--- \n'),
  skill().replace('---\n\n', '--- \n\n'),
  skill().replace('---\n\n', '----\n\n'),
  skill().replace('NAME', 'Upper-NAME'),
  skill().replace('NAME', 'NAME_x'),
  skill().replace('NAME', 'NAME--x'),
  skill().replace('NAME', '12'),
  skill().replace('name:', 'Name:'),
  skill().replace('Does a thing', ''),
  skill().replace('Does a thing', '" "'),
  skill().replace('Does a thing', '42'),
  skill().replace('Does a thing', 'use when: reviewing'),
  skill().replace('Does a thing', '>\n  folded\n  --- text'),
  skill().replace('Does a thing', '|+\n  kept\n'),
  skill().replace('Does a thing', '审查代码 # comment'),
  skill().replace('Does a thing', '*nowhere'),
  `${skill()}\n---\nmore: text\n---\n`,
  '---\nname: NAME\ndescription: No body\n---',
  '---\n{ name: NAME, description: Flow }\n---\nx',
  '---\n  name: NAME\n  description: Indented\n---\nx',
  '---\n---\nx',
  '---\n- NAME\n---\nx',
  '# No frontmatter\n',
  '',
  skill('description: twice\n'),
  skill('\tbad: tab\n'),
  skill('...\n'),
  skill('...\nsecond: document\n'),
  skill('whenToUse: On review\nmetadata: { a: [1] }\nlicense: MIT\n'),
  skill('whenToUse: 3\nmetadata: [a]\n'),
  ...['disableModelInvocation', 'modelInvocable', 'userInvocable'].map((key) => skill(`${key}: true\n`)),
  ...spellings.flatMap((value) => [skill(`disable-model-invocation: ${value}\n`), skill(`user-invocable: ${value}\n`)]),
]

test("reads the same skills from the same files as the host's filesystem provider", async () => {
  const files = Object.fromEntries(
    SAMPLES.map((text, index) => [`.agents/skills/s${index}/SKILL.md`, text.replace('NAME', `s${index}`)]),
  )
  await using rig = await boot({ rows: [probe], files })
  const { id } = await rig.open()
  const theirs = await evaluate(
    rig,
    async (ctx, sessionId) => {
      const [scope, skills] = [ctx.get('agents').get(sessionId), ctx.get('skills')]
      const lookup = { scope, cwd: scope.session.header.cwd }
      return Promise.all((await skills.list(lookup)).map(({ name }: Skill) => skills.get(name, lookup)))
    },
    id,
  )

  const ours = Object.keys(files).flatMap((path) => {
    try {
      return [parseSkill(readFileSync(join(rig.home.workspace, path), 'utf8'))]
    } catch (error) {
      if (error instanceof FrontmatterError) return []
      throw error
    }
  })
  const byName = (skills: Skill[]) =>
    Object.fromEntries(
      skills.map(({ name, description, whenToUse, invocation, metadata, content }) => [
        name,
        { description, whenToUse, invocation, metadata, content },
      ]),
    )
  expect(byName(ours)).toEqual(byName(theirs))
  expect(ours.length).toBeGreaterThan(30)
  expect(SAMPLES.length - ours.length).toBeGreaterThan(30)
})

test.each([
  ['description: use when: reviewing', /^line 3: .*in quotes/],
  ['description: x\n\nuser-invocable: maybe', /^line 5: "user-invocable" must be true or false/],
  ['description: x\nuserInvocable: true', /^line 4: .*use "user-invocable"/],
  ['license: MIT', /^line 1: "description" is missing/],
])('names the line and the cause of %j', (lines, message) => {
  expect(() => parseSkill(`---\nname: review\n${lines}\n---\n`)).toThrow(message)
})

test('any mapping and any body come back as they were written', async () => {
  const data = fc.dictionary(fc.stringMatching(/^[a-z]{1,8}$/), fc.string(), { minKeys: 1 })
  await fc.assert(
    fc.property(data, fc.string({ unit: fc.constantFrom('---', '\n', '\r\n', 'a', ' ') }), (mapping, body) => {
      const parsed = parseFrontmatter(`---\n${stringify(mapping)}---\n${body}`)
      expect([parsed.data, parsed.body]).toEqual([{ ...mapping }, body])
    }),
  )
})
