import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { boot, cacheBreaks, prefixOf, type Rig, transcript, writeFiles } from '@dsh-lean/testkit'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { packagedRoot } from '../src/rules/packaged.ts'
import {
  cd,
  FULL,
  rulesIn,
  levelIn,
  nextLevel,
  nextRequest,
  PACKAGED_SKILLS,
  project,
  read,
  skillsIn,
  skillText,
  timesSent,
  upstream,
} from './support.ts'

let rig: Rig
beforeAll(async () => {
  rig = await boot({ plugins: ['ponytail-rules'] })
})
afterAll(() => rig.stop())

const MANIFEST = { 'app/.ponytail/skills/report/manifest.yaml': 'name: report' }

describe('opting in', () => {
  test('mkdir is enough, in a running session too, and a sibling is untouched', async () => {
    const [{ root, session }, sibling] = [await project(rig), await project(rig)]
    expect(await nextLevel(session)).toBe('off')
    mkdirSync(join(root, '.ponytail'))
    const request = await nextRequest(session)
    expect([levelIn(request), skillsIn(request)]).toEqual(['full', PACKAGED_SKILLS])
    const untouched = await nextRequest(sibling.session)
    expect(untouched.raw).not.toMatch(/PONYTAIL|ponytail-review/)
    expect(prefixOf(request).replaceAll(root, sibling.root)).toBe(prefixOf(untouched))
    rmSync(join(root, '.ponytail'), { recursive: true })
    expect(await nextLevel(session)).toBe('off')
  })

  test('the walk crosses nested repositories and a file of that name, and the nearest folder wins', async () => {
    const files = { '.ponytail/state': 'lite', 'a/.git/HEAD': '', 'a/b/.ponytail': 'a file' }
    const { root, session } = await project(rig, files, { cwd: 'a/b/c' })
    expect(await nextLevel(session)).toBe('lite')
    writeFiles(root, { 'a/.ponytail/state': 'ultra' })
    expect(await nextLevel(session)).toBe('ultra')
  })

  test.each([
    ['state', 'full'],
    ['rules.md', 'Own rules.'],
    ['skills/ponytail/SKILL.md', skillText('ponytail')],
  ])('a folder of manifest skills is passed over until it has %s', async (name, text) => {
    const { root, session } = await project(rig, { ...MANIFEST, '.ponytail/state': 'lite' }, { cwd: 'app' })
    expect(await nextLevel(session)).toBe('lite')
    writeFiles(join(root, 'app/.ponytail'), { [name]: text })
    expect(await nextLevel(session)).toBe('full')
    expect(await session.command('/ponytail')).not.toContain('skipped')
  })

  test("the folder in the user's home counts only with state or rules", async () => {
    const { userHome } = rig.home
    writeFiles(userHome, { '.ponytail/config.yaml': '', 'code/main.js': '' })
    const session = await rig.open({ cwd: join(userHome, 'code') })
    expect(await nextLevel(session)).toBe('off')
    writeFiles(userHome, { '.ponytail/state': 'lite' })
    expect(await nextLevel(session)).toBe('lite')
  })

  test('init makes the folder with a state', async () => {
    const { root, session } = await project(rig)
    expect(await session.command('/ponytail init')).toContain('This session: full')
    expect([readdirSync(join(root, '.ponytail')), await nextLevel(session)]).toEqual([['state'], 'full'])
  })

  test('init --vendor copies the files and the licence, and overwrites nothing', async () => {
    const own = { '.ponytail/state': 'Lite', '.ponytail/skills/ponytail-debt/SKILL.md': skillText('ponytail-debt') }
    const { root, session } = await project(rig, own)
    await nextRequest(session)
    await session.command('/ponytail init --vendor')
    for (const [path, text] of Object.entries(own)) expect(read(root, path)).toBe(text)
    expect(readdirSync(join(root, '.ponytail/skills'))).toEqual(PACKAGED_SKILLS)
    expect(read(root, '.ponytail/LICENSE')).toBe(read(packagedRoot(), 'LICENSE'))
    expect(read(root, '.ponytail/rules.md')).toBe(read(packagedRoot(), 'AGENTS.md'))
    expect(timesSent(await nextRequest(session))).toBe(1)
    expect(await session.command('/ponytail init --vendor')).toContain('Added: nothing')
  })

  test('whichever vendored rules file is edited is used, and status says so if both are', async () => {
    const { root, session } = await project(rig)
    await session.command('/ponytail init --vendor')
    writeFiles(root, { '.ponytail/rules.md': `${read(root, '.ponytail/rules.md')}\nNever add a class.` })
    const request = await nextRequest(session)
    expect([rulesIn(request).endsWith('Never add a class.'), skillsIn(request)]).toEqual([
      true,
      PACKAGED_SKILLS.slice(1),
    ])

    writeFiles(root, { '.ponytail/skills/ponytail/SKILL.md': skillText('ponytail') })
    expect(rulesIn(await nextRequest(session))).toContain('Body of ponytail.')
    expect(await session.command('/ponytail')).toMatch(/^skipped: .*rules\.md: .*SKILL\.md holds rules too/m)
  })

  test("init --vendor does not displace a project's own rules", async () => {
    const { root, session } = await project(rig, { '.ponytail/rules.md': 'Own rules.' })
    await session.command('/ponytail init --vendor')
    expect(existsSync(join(root, '.ponytail/skills/ponytail-review/SKILL.md'))).toBe(true)
    expect(rulesIn(await nextRequest(session))).toContain('Own rules.')
  })
})

describe('a skill never changes the level', () => {
  const skill = (path: string) => ({ [`.ponytail/skills/${path}`]: skillText('added') })

  describe.each(['one/manifest.yaml', 'two/SKILL.md', 'group/three/SKILL.md'])('%s', (path) => {
    test.each([
      ['full', 'opted in by mkdir'],
      ['off', 'with no folder'],
    ])('leaves it %s in a project %s', async (level) => {
      const { root, session } = await project(rig)
      if (level === 'full') mkdirSync(join(root, '.ponytail'))
      // A command is all that happens before `/skills init` writes.
      await session.command('/ponytail help')
      writeFiles(root, skill(path))
      expect(await nextLevel(session)).toBe(level)
      rmSync(join(root, '.ponytail/skills'), { recursive: true })
      expect(await nextLevel(session)).toBe(level)
    })
  })

  test('when the last one is deleted; init, or a new folder, opts in', async () => {
    const { root, session } = await project(rig, skill('one/manifest.yaml'))
    expect(await session.command('/ponytail')).toContain('skills alone do not opt in; /ponytail init does')
    rmSync(join(root, '.ponytail/skills/one'), { recursive: true })
    expect(await nextLevel(session)).toBe('off')
    await session.command('/ponytail init')
    expect(await nextLevel(session)).toBe('full')
    rmSync(join(root, '.ponytail'), { recursive: true })
    mkdirSync(join(root, '.ponytail'))
    expect(await nextLevel(session)).toBe('full')
  })

  test('when one with a manifest, or a group, joins plain ones', async () => {
    const { root, session } = await project(rig, { '.ponytail/skills/zeta/SKILL.md': skillText('zeta') })
    expect(await nextLevel(session)).toBe('full')
    writeFiles(root, { ...skill('one/manifest.yaml'), ...skill('group/three/SKILL.md') })
    const request = await nextRequest(session)
    expect([levelIn(request), skillsIn(request)]).toEqual(['full', [...PACKAGED_SKILLS, 'zeta']])
    expect(await session.command('/ponytail')).not.toContain('skipped')
  })
})

describe('a change of directory', () => {
  test.each(['pro', 'flash'] as const)('inside the project sends nothing again on %s', async (model) => {
    const { session } = await project(rig, { ...FULL, 'a/b/c/main.js': '' }, { model })
    const { requests, last } = await session.say(`walk on ${model}`, ['a', 'b', 'c'].map(cd))
    expect(transcript(last)).toContain(join('a', 'b', 'c').replaceAll('\\', '\\\\'))
    expect([timesSent(last), timesSent(last, '<available_skills>'), cacheBreaks(requests)]).toEqual([1, 1, 0])
  })

  test('takes rules, skills, chip, state and init along', async () => {
    const other = { 'other/.ponytail/state': 'ultra', 'other/.ponytail/skills/zeta/SKILL.md': skillText('zeta') }
    const { root, session } = await project(
      rig,
      { 'own/.ponytail/state': 'lite', ...other, 'bare/x': '' },
      { cwd: 'own' },
    )
    const chip = () => rig.host.api.rpc('dsh-lean/ponytail-rules/chip', session.id)

    const moved = await session.say('to the other', [cd('../other')])
    expect([moved.requests.map(levelIn), skillsIn(moved.last)]).toEqual([
      ['lite', 'ultra'],
      [...PACKAGED_SKILLS, 'zeta'],
    ])
    expect(await chip()).toMatchObject({ level: 'ultra' })
    await session.say('stop ponytail')
    expect(['own', 'other'].map((name) => read(root, name, '.ponytail/state'))).toEqual(['lite', 'off\n'])

    await session.say('to the bare one', [cd('../bare')])
    expect(await chip()).toBeNull()
    await session.command('/ponytail init')
    expect([read(root, 'bare/.ponytail/state'), await nextLevel(session)]).toEqual(['full\n', 'full'])

    // The host still holds the list that it made on the first visit.
    writeFiles(root, { 'own/.ponytail/skills/alpha/SKILL.md': skillText('alpha') })
    expect(skillsIn((await session.say('and back', [cd('../own')])).last)).toEqual(['alpha', ...PACKAGED_SKILLS])
  })
})

describe('the rules', () => {
  test.each(['lite', 'full', 'ultra'])("at %s are upstream's, byte for byte, and are sent once", async (level) => {
    const { session } = await project(rig, { '.ponytail/state': level })
    await session.say(`read at ${level}`, [{ tool: 'read', args: { file_path: 'main.js' } }])
    const request = await nextRequest(session)
    expect(rulesIn(request)).toBe(upstream.getPonytailInstructions(level))
    expect([timesSent(request), request.system.includes('PONYTAIL')]).toEqual([1, false])
  })

  test("are the project's SKILL.md, else its rules.md, and reach the model as typed", async () => {
    const { root, session } = await project(rig, { '.ponytail/rules.md': 'Never write style={{ color: 1 }}.' })
    const first = await nextRequest(session)
    expect(rulesIn(first)).toMatch(/level: full\n\nNever write style=\{\{ color: 1 \}\}\.$/)
    expect(skillsIn(first)).toEqual(PACKAGED_SKILLS.slice(1))

    const skill = skillText('ponytail', 'Ours', '', '{{cwd}}\n- lite: "dropped"\n- full: "kept"')
    writeFiles(root, { '.ponytail/skills/ponytail/SKILL.md': `\uFEFF${skill.replaceAll('\n', '\r\n')}` })
    expect(rulesIn(await nextRequest(session))).toMatch(/level: full\n\n\{\{cwd\}\}\n- full: "kept"\n$/)
  })

  test.each([
    ['rules.md', 'x'.repeat(300_000), '300000 bytes is over the limit of 262144'],
    ['rules.md', ' \n', 'it holds no rules'],
    ['skills/ponytail/SKILL.md', 'No frontmatter.', 'line 1: the first line must be ---'],
  ])('fall back to the packaged text when %s is unfit (%#)', async (name, text, cause) => {
    const { root, session } = await project(rig, { [`.ponytail/${name}`]: text })
    expect(rulesIn(await nextRequest(session))).toContain(upstream.getPonytailInstructions('full'))
    expect(await session.command('/ponytail')).toContain(`skipped: ${join(root, '.ponytail', name)}: ${cause}`)
  })

  test('come through a link from outside the project only as a valid SKILL.md', async () => {
    const outside = await project(rig, { 'diary.md': 'Private words.', 'SKILL.md': skillText('ponytail') })
    const { root, session } = await project(rig, { 'docs/rules.md': 'Linked inside.' })
    const [rules, skill] = [join(root, '.ponytail/rules.md'), join(root, '.ponytail/skills/ponytail/SKILL.md')]
    const link = (path: string, ...target: string[]) => {
      rmSync(path, { force: true })
      symlinkSync(join(...target), path)
    }
    mkdirSync(join(skill, '..'), { recursive: true })
    for (const path of [rules, skill]) link(path, outside.root, 'diary.md')
    expect((await nextRequest(session)).raw).not.toContain('Private words.')
    expect(await session.command('/ponytail')).toContain(`${rules}: it links to a file outside the project`)
    link(rules, root, 'docs/rules.md')
    expect(rulesIn(await nextRequest(session))).toContain('Linked inside.')
    link(skill, outside.root, 'SKILL.md')
    expect(rulesIn(await nextRequest(session))).toContain('Body of ponytail.')
  })

  test('reach the minimal preset too, once for each change', async () => {
    const { session } = await project(rig, FULL, { agentPreset: 'minimal' })
    const news = []
    for (const level of ['full', 'full', 'lite', 'full', 'off', 'off']) {
      await session.command(`/ponytail ${level}`)
      news.push((await nextRequest(session)).messages.at(-1)?.text)
    }
    const [full, lite] = ['full', 'lite'].map((level) => upstream.getPonytailInstructions(level))
    const nothing = expect.stringMatching(/^message \d+$/)
    const replacing = (rules?: string) => `This replaces what earlier messages said about Ponytail.\n\n${rules}`
    expect(news).toEqual([
      full,
      nothing,
      replacing(lite),
      replacing(full),
      expect.stringContaining('PONYTAIL MODE OFF'),
      nothing,
    ])
  })

  test('get one warning when instruction files carry them too', async () => {
    const copy = read(packagedRoot(), 'AGENTS.md')
    const files = { 'AGENTS.md': copy, 'p/.ponytail/state': 'full', 'p/AGENTS.md': 'We use ponytail here.' }
    const { root, session } = await project(rig, files, { cwd: 'p/a' })
    expect(timesSent(await nextRequest(session), 'Apply them once')).toBe(0)

    writeFiles(root, { 'p/CLAUDE.md': copy, 'p/a/AGENTS.local.md': 'You are a lazy\r\nsenior developer.' })
    const request = await nextRequest(session)
    expect(rulesIn(request)).toContain(upstream.getPonytailInstructions('full'))
    expect([timesSent(request), timesSent(await nextRequest(session), 'Apply them once')]).toEqual([1, 1])
    expect((await session.command('/ponytail')).match(/(?<=^duplicate: ).*/gm)).toEqual([
      join(root, 'p/CLAUDE.md'),
      join(root, 'p/a/AGENTS.local.md'),
    ])
  })
})

describe('skills', () => {
  const at = (name: string) => `.ponytail/skills/${name}/SKILL.md`
  const load = (name: string) => ({ tool: 'skill', args: { name } })

  test("a project's join and replace the packaged ones, and a body is read on use", async () => {
    const files = { [at('zeta')]: skillText('zeta'), [at('ponytail-debt')]: skillText('ponytail-debt') }
    const { root, session } = await project(rig, files)
    const request = await nextRequest(session)
    expect(skillsIn(request)).toEqual([...PACKAGED_SKILLS, 'zeta'])
    expect(request.raw).not.toContain('Body of')

    writeFiles(root, {
      [at('zeta')]: skillText('zeta', 'Reworded', '', 'New body.'),
      [at('alpha')]: skillText('alpha'),
    })
    const { first, results } = await session.say('load', ['zeta', 'ponytail-debt', 'ponytail-review'].map(load))
    expect(skillsIn(first)).toEqual(['alpha', ...PACKAGED_SKILLS, 'zeta'])
    expect(transcript(first)).toContain('`zeta`: Reworded')
    expect(results).toEqual(
      ['New body.', 'Body of ponytail-debt.', 'name="ponytail-review"'].map((text) => expect.stringContaining(text)),
    )
  })

  test('follow their invocation flags', async () => {
    const { session } = await project(rig, {
      [at('manual')]: skillText('manual', 'x', 'disable-model-invocation: Yes\n'),
      [at('silent')]: skillText('silent', 'x', 'user-invocable: off\n'),
    })
    const { first } = await session.say('/manual and /silent')
    expect(skillsIn(first)).toEqual([...PACKAGED_SKILLS, 'silent'])
    expect([timesSent(first, 'Body of manual.'), timesSent(first, 'Body of silent.')]).toEqual([1, 0])
    expect(await session.command('/ponytail skills')).toMatch(/^manual +you .*^silent +model /ms)
  })

  test('that are invalid are skipped whole, and status names file, line and cause', async () => {
    const { root, session } = await project(rig, {
      [at('colon')]: skillText('colon', 'use when: reviewing'),
      [at('upper')]: skillText('Upper_Case'),
      [at('twin-a')]: skillText('twin'),
      [at('twin-b')]: skillText('twin'),
      '.ponytail/skills/empty/notes.md': '',
    })
    expect(skillsIn(await nextRequest(session))).toEqual([...PACKAGED_SKILLS, 'twin'])
    const status = await session.command('/ponytail status')
    expect(status).toContain(`skipped: ${join(root, at('colon'))}: line 3: Nested mappings are not allowed`)
    expect(status).toContain(`skipped: ${join(root, at('upper'))}: line 2: "name" is "Upper_Case"`)
    expect(status).toContain(`skipped: ${join(root, at('twin-b'))}: the name "twin" is taken by`)
    expect(status).toContain(`skipped: ${join(root, '.ponytail/skills/empty')}: no SKILL.md`)
    expect(status).toMatch(/^Cost: about 1,\d{3} tokens of rules and \d{3} of skill list$/m)
  })

  test("of the host's own folders win in the web profile, whatever their rank", async () => {
    writeFiles(rig.home.dshHome, { 'skills/ponytail-gain/SKILL.md': skillText('ponytail-gain', 'Of the user') })
    const { session } = await project(rig, {
      [at('shared')]: skillText('shared', 'Of ponytail'),
      '.agents/skills/shared/SKILL.md': skillText('shared', 'Of agents'),
    })
    const request = await nextRequest(session)
    expect(transcript(request)).toMatch(/`ponytail-gain`: Of the user.*`shared`: Of agents/s)
    expect(await session.command('/ponytail skills')).toMatch(/^shared .*replaced by the project-agents skill/m)
  })
})
