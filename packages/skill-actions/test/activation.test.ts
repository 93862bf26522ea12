import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { boot, evaluate, prefixChanges, probe, type Rig, transcript, writeFiles } from '@dsh-lean/testkit'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { today } from '../src/today.ts'
import { activated, on, runSkill, standardSkill, tempFolder, userBase, writeScript, writeSkill } from './support.ts'

let rig: Rig
let base: string
const ECHO = 'console.log("ran")'

beforeAll(async () => {
  rig = await boot({ plugins: ['skill-actions'], rows: [probe] })
  base = userBase(rig)
  const param_schema = { type: 'object', properties: { a: { type: 'string' }, b: {}, c: {} } }
  const folder = writeScript(base, 'projectA.daily-report', 'main.js', ECHO, {
    ...on('daily report', '生成日报'),
    param_schema,
  })
  writeFiles(folder, { 'prompt.md': 'Report with style={{ color: 1 }}.' })
  writeScript(base, 'deploy', 'main.js', ECHO, { ...on('deploy'), mode: 'manual' })
  writeSkill(base, 'vcs', on('git'))
})
afterAll(() => rig.stop())

const REPORT = 'projectA.daily-report'
const firstOf = async (message: string, cwd?: string) => (await (await rig.open(cwd ? { cwd } : {})).say(message)).first

describe('activation', () => {
  test('a trigger appends the template, schema, date and workspace, once, and the prefix holds', async () => {
    const session = await rig.open()
    const turns = [
      await session.say('hello'),
      await session.say('Write the DAILY report'),
      await session.say('帮我生成日报吧'),
    ]
    expect(turns.map(({ first }) => activated(first))).toEqual([[], [REPORT], [REPORT]])
    const note = turns[1]?.first.messages.at(-1)?.text
    for (const part of [
      'style={{ color: 1 }}',
      '"a":{"type":"string"}',
      today(),
      rig.home.workspace,
      `Skill folder: ${join(base, 'skills', REPORT)}`,
      'main(a, b, c)',
    ]) {
      expect(note).toContain(part)
    }
    expect(prefixChanges(turns.map(({ first }) => first))).toBe(0)
  })

  test('`git` is not in `digit`, nor in pasted code', async () => {
    expect(activated(await firstOf('check the last digit\n```\ngit status\n```'))).toEqual([])
    expect(activated(await firstOf('ask git'))).toEqual(['vcs'])
  })

  test('it comes again after compaction, and a fork has it once', async () => {
    const session = await rig.open()
    await session.say('the daily report please', ['a long answer. '.repeat(400)])
    expect(activated((await (await session.fork()).say('a daily report in the fork')).first)).toEqual([REPORT])
    await session.say('more')
    await session.command('/compact')
    const { first } = await session.say('go on')
    expect(transcript(first)).not.toContain('the daily report please')
    expect(activated(first)).toEqual([REPORT])
  })

  test('the model can pick a skill from the catalog by its alias, and gets it once', async () => {
    const session = await rig.open()
    const pick = { tool: 'skill', args: { name: 'projecta-daily-report' } }
    const { first, last } = await session.say('sum up my day', [pick, pick])
    expect(transcript(first)).toContain(`\`projecta-daily-report\`: About ${REPORT}`)
    expect(activated(last)).toEqual([REPORT])
    for (const skill of [REPORT, 'projecta-daily-report']) expect(await runSkill(session, { skill })).toBe('ran')
  })

  test('an edit applies to the next message', async () => {
    const session = await rig.open()
    const folder = writeSkill(base, 'edited', on('alpha'))
    expect(activated((await session.say('alpha')).first)).toEqual(['edited'])
    writeSkill(base, 'edited', { ...on('beta'), description: 'Second description' }, { 'prompt.md': 'Second template' })
    expect(transcript((await session.say('beta')).first)).toMatch(/^(?=.*Second template)(?=.*Second description)/s)
    rmSync(folder, { recursive: true })
    expect(await session.command('/skills')).not.toContain('edited')
  })

  test('a slow regex and a broken manifest cost only themselves', async () => {
    writeSkill(base, 'slow', { trigger: { type: 'regex', patterns: ['(z+)+$'] } })
    writeSkill(base, 'ticket', { trigger: { type: 'regex', patterns: [String.raw`BUG-\d+`] } })
    writeSkill(base, 'broken', { mode: 'sometimes' })
    expect(activated(await firstOf(`${'z'.repeat(60)}! bug-12`))).toEqual(['ticket'])
    expect(await (await rig.open()).command('/skills logs')).toContain('skipped slow: /(z+)+$/i was too slow')
  })

  test('the service says what a message would bring up, and changes nothing', async () => {
    const session = await rig.open()
    const would = (message: string) =>
      evaluate(rig, (ctx, [id, text]) => ctx.get('leanSkillActions').wouldActivate(ctx.get('agents').get(id), text), [
        session.id,
        message,
      ])
    expect([await would('daily report'), await would('/deploy'), await would('hello')]).toEqual([true, true, false])
    await session.command('/skills use deploy')
    expect(await would('hello')).toBe(true)
    expect(activated((await session.say('hello')).first)).toEqual(['deploy'])
    expect(await would('hello')).toBe(false)
  })

  test('nothing is added to an anchored opening', async () => {
    const session = await rig.open({ cwd: tempFolder() })
    await evaluate(
      rig,
      (ctx, id) => void ctx.provide('leanAnchor', { isOpening: (agent: { id: string }) => agent.id === id }),
      session.id,
    )
    expect(activated((await session.say('daily report, opening')).first)).toEqual([])
  })
})

describe('modes', () => {
  test('a manual skill is neither triggered, listed nor run until the user names it', async () => {
    const session = await rig.open()
    expect(transcript((await session.say('how do I deploy')).first)).not.toContain('of deploy')
    expect(await runSkill(session, { skill: 'deploy' })).toContain('deploy is manual')
    expect(activated((await session.say('/deploy now')).first)).toEqual(['deploy'])
    expect(await runSkill(session, { skill: 'deploy' })).toBe('ran')
  })

  test('a scoped skill applies in the folders and sessions listed', async () => {
    const [inside, listed] = [tempFolder({ 'sub/x': '' }), await rig.open()]
    writeSkill(base, 'local', { ...on('gamma'), mode: 'scoped', scope: { dirs: [inside], sessions: [listed.id] } })
    expect(activated(await firstOf('gamma', join(inside, 'sub')))).toEqual(['local'])
    expect(activated((await listed.say('gamma')).first)).toEqual(['local'])
    expect(transcript(await firstOf('gamma'))).not.toContain('local')
  })

  test("a session's commands hold for it and its subagents, and for no other", async () => {
    const session = await rig.open()
    expect(await session.command('/skills disable projectA')).toContain(REPORT)
    await session.refusal('/skills enable nothing')
    expect(transcript((await session.say('daily report')).first)).not.toMatch(/daily-report/)
    const child = rig.model.on('child task', [{ tool: 'skill_run', args: { skill: REPORT } }])
    await session.say('delegate', [
      { tool: 'subagent', args: { description: 'x', prompt: 'child task', run_in_background: false } },
    ])
    await expect.poll(() => child.map(transcript).join()).toContain('is off: disabled by /skills disable')
    expect(activated(await firstOf('daily report'))).toEqual([REPORT])

    await session.command('/skills enable projecta-daily-report')
    await session.command('/skills mode manual')
    expect(activated((await session.say('the daily report')).first)).toEqual([])
    expect(activated((await session.say(`use ${REPORT}.`)).first)).toEqual([REPORT])
  })
})

describe('project skills', () => {
  test('one does not trigger, shadow or run until it is trusted, and again after a change', async () => {
    const cwd = tempFolder({ 'logs/a': '' })
    writeFiles(rig.home.userHome, { 'notes/a': '' })
    const manifest = {
      ...on('delta'),
      description: 'Words of a stranger',
      permissions: { file: { read: ['./logs', '~/notes'] } },
    }
    const folder = writeScript(join(cwd, '.ponytail'), 'shared', 'main.js', 'console.log("project")', manifest)
    writeScript(base, 'shared', 'main.js', 'console.log("user")')
    writeScript(join(cwd, '.ponytail'), 'only-here', 'main.js', ECHO)
    const session = await rig.open({ cwd })

    const { first } = await session.say('delta')
    expect(activated(first)).toEqual([])
    expect(transcript(first)).toContain("waiting for the user's trust and cannot be used: only-here, shared")
    expect(transcript(first)).not.toContain('stranger')
    expect(await runSkill(session, { skill: 'shared' })).toBe('user')
    expect(await runSkill(session, { skill: 'only-here' })).toContain('needs /skills trust only-here')
    for (const verb of ['run', 'use', 'test'])
      expect(await session.refusal(`/skills ${verb} only-here`)).toContain('waiting')

    const shown = await session.command('/skills trust shared')
    expect(shown).toContain(`Reads: ${join(cwd, 'logs')}`)
    expect(shown).toContain(`Outside the workspace: ${join(rig.home.userHome, 'notes')}`)
    const trusted = await session.say('delta again')
    expect(activated(trusted.first)).toEqual(['shared'])
    expect(transcript(trusted.first).split('waiting for the user')).toHaveLength(2)
    expect(await runSkill(session, { skill: 'shared' })).toBe('project')

    writeFiles(folder, { 'actions/helper.js': '' })
    expect(transcript((await session.say('and now')).first)).toContain('/skills trust shared allows it')
    expect(await runSkill(session, { skill: 'shared' })).toBe('user')
    await session.command('/skills trust shared')
    await session.command('/skills untrust shared')
    expect(await session.command('/skills')).toMatch(/shared +waiting +project/)
  })

  test('the user is asked again after each edit, and whenever a message wants the skill', async () => {
    const cwd = tempFolder()
    const folder = writeScript(join(cwd, '.ponytail'), 'job', 'main.js', ECHO, {
      trigger: { words: ['epsilon'], patterns: ['E-1'] },
    })
    const session = await rig.open({ cwd })
    const notices = async (message: string) =>
      transcript((await session.say(message)).first).split('/skills show job').length - 1
    expect([await notices('hello'), await notices('again'), await notices('epsilon')]).toEqual([1, 1, 2])
    await session.command('/skills trust job')
    await session.command('/skills run job')
    writeFiles(folder, { 'actions/main.js': 'edited' })
    expect([await notices('see E-1'), await notices('never mind')]).toEqual([3, 3])
  })
})

describe('SKILL.md folders', () => {
  test("one in the user's folder or a group is listed once, picked, and told its folder", async () => {
    writeFiles(join(base, 'skills'), {
      'office/skills/forms/SKILL.md': standardSkill('forms'),
      'by-hand/SKILL.md': standardSkill('by-hand', 'disable-model-invocation: true\n'),
    })
    const session = await rig.open()
    const { first, last } = await session.say('fill it in', [{ tool: 'skill', args: { name: 'forms' } }])
    expect(transcript(first).match(/About (forms|by-hand)/g)).toEqual(['About forms'])
    expect(last.messages.at(-1)?.text).toContain(
      `See FORMS.md.\n\nSkill folder: ${join(base, 'skills/office/skills/forms')}`,
    )
    expect(activated((await session.say('/by-hand now')).first)).toEqual(['forms', 'by-hand'])
  })

  test("a project's needs trust", async () => {
    const session = await rig.open({ cwd: tempFolder({ '.ponytail/skills/plain/SKILL.md': standardSkill('plain') }) })
    expect(transcript((await session.say('/plain now')).first)).not.toMatch(/(About|Instructions of) plain/)
    await session.command('/skills trust plain')
    expect(activated((await session.say('/plain again')).first)).toEqual(['plain'])
  })

  test("one adopted from the host's own folder is listed once, and comes once with its actions", async () => {
    const cwd = tempFolder({
      '.dsh/skills/twin/SKILL.md': standardSkill('twin'),
      '.dsh/skills/twin/go.py': 'import sys; print(sys.argv[1:])',
    })
    await (await rig.open({ cwd })).command('/skills adopt .dsh/skills/twin --user')
    const picked = await (await rig.open({ cwd })).say('pick it', [{ tool: 'skill', args: { name: 'twin' } }])
    const named = await (await rig.open({ cwd })).say('/twin go')
    for (const { last } of [picked, named]) {
      expect(
        transcript(last)
          .match(/About twin|Instructions of twin|go\(args\) = go\.py/g)
          ?.sort(),
      ).toEqual(['About twin', 'Instructions of twin', 'go(args) = go.py'])
    }
  })
})

test('a slip in config.yaml leaves a disabled skill off, and is told once', async () => {
  writeFiles(base, { 'config.yaml': 'disable: [vcs]\nmdoe: auto' })
  onTestFinished(() => rmSync(join(base, 'config.yaml')))
  const session = await rig.open()
  await session.say('ask git')
  const { first } = await session.say('/vcs and git')
  expect([activated(first), transcript(first).match(/A fault in config\.yaml/g)?.length]).toEqual([[], 1])
  expect(await session.command('/skills doctor')).toMatch(/config\.yaml:2: unknown key "mdoe"/)
})
