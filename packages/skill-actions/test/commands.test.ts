import { appendFileSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { boot, type ModelRequest, openPage, type Rig, transcript, writeFiles } from '@dsh-lean/testkit'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { today } from '../src/today.ts'
import {
  activated,
  on,
  standardSkill,
  tempFolder,
  tempRepository,
  userBase,
  writeScript,
  writeSkill,
} from './support.ts'

let rig: Rig
let base: string

beforeAll(async () => {
  rig = await boot({
    plugins: ['skill-actions', 'ponytail-rules'],
    files: { 'logs/app.log': '2026-03-01 shipped the importer\n2026-03-02 rested' },
  })
  base = userBase(rig)
  await (await rig.open()).command('/skills init daily-report --user')
})
afterAll(() => rig.stop())

/** A session in a new project that holds these trusted skills. */
async function projectWith(skills: Record<string, object>, files: Record<string, string> = {}) {
  const cwd = tempFolder(files)
  const session = await rig.open({ cwd })
  for (const [name, manifest] of Object.entries(skills)) {
    writeScript(join(cwd, '.ponytail'), name, 'main.js', 'console.log(JSON.stringify(process.argv.slice(2)))', manifest)
    await session.command(`/skills trust ${name}`)
  }
  return { session, cwd }
}

test('the shipped daily report passes its samples and serves a turn', async () => {
  const session = await rig.open()
  expect(await session.command('/skills test daily-report')).toContain('5 passed, 0 failed')
  const args = { skill: 'daily-report', params: { date: '2026-03-01' } }
  const turn = await session.say('生成日报', [{ tool: 'skill_run', args }])
  expect(activated(turn.first)).toEqual(['daily-report'])
  expect(JSON.parse(turn.results[0] ?? '').entries).toEqual([
    { file: 'logs/app.log', text: '2026-03-01 shipped the importer' },
  ])
})

test('init writes a working skill and overwrites nothing', async () => {
  const { session, cwd } = await projectWith({})
  await session.command('/skills init team.Count_2')
  expect(await session.command('/skills test team.Count_2')).toContain('3 passed, 0 failed')
  expect(await session.refusal('/skills init team-count-2')).toContain('It exists')
  expect(await session.refusal('/skills init ../up')).toContain('A name is')
  expect(readdirSync(join(cwd, '.ponytail'))).toEqual(['skills'])
})

test("the README's first example works in a new project, and in one with commits", async () => {
  const date = today().slice(0, 10)
  const run = async (cwd: string) => (await rig.open({ cwd })).command(`/skills run daily-report date=${date}`)
  expect(await run(tempFolder())).toMatch(/^daily-report ran\n.*"commits": \[\], "entries": \[\]/s)
  expect(await run(tempRepository({ a: '' }))).toMatch(/^daily-report ran\n.*Test: first commit/s)
})

test.each([false, true])("init, adopt and remove leave ponytail-rules' opt-in as it was: %s", async (optedIn) => {
  const [cwd, source] = [tempFolder(), tempFolder({ 'SKILL.md': standardSkill('forms') })]
  if (optedIn) mkdirSync(join(cwd, '.ponytail'))
  const session = await rig.open({ cwd })
  for (const line of ['init job', 'remove job', `adopt ${source}`, 'remove forms']) {
    await session.command(`/skills ${line}`)
    const { first } = await (await rig.open({ cwd })).say('hello')
    expect([line, /lazy senior/i.test(first.system + transcript(first))]).toEqual([line, optedIn])
  }
  expect(readdirSync(cwd, { recursive: true })).toEqual(optedIn ? ['.ponytail'] : [])
})

test('beside ponytail-rules each skill is listed once, and one that is switched off by neither', async () => {
  const cwd = tempFolder({
    '.ponytail/state': 'full',
    '.ponytail/skills/plain/SKILL.md': standardSkill('plain'),
    '.ponytail/skills/acting/SKILL.md': standardSkill('acting'),
    '.ponytail/skills/acting/manifest.yaml': 'actions: [{ name: go, script: go.mjs }]',
    '.ponytail/skills/acting/go.mjs': '',
  })
  const catalog = ({ first }: { first: ModelRequest }) =>
    first.messages.findLast(({ text }) => text.includes('<available_skills>'))?.text.match(/About \w+/g)
  const session = await rig.open({ cwd })
  expect(transcript((await session.say('hello')).first)).toContain('cannot be used: acting.')
  expect(await session.command('/skills')).toMatch(/plain +waiting .*ponytail-rules lists its text/)

  for (const name of ['plain', 'acting']) await session.command(`/skills trust ${name}`)
  const turn = await session.say('pick one', [{ tool: 'skill', args: { name: 'acting' } }])
  expect(catalog(turn)).toEqual(['About acting', 'About plain'])
  expect(transcript(turn.last).match(/Instructions of acting|go\(\) = go\.mjs/g)).toHaveLength(2)
  await session.command('/skills disable plain')
  expect(catalog(await session.say('and now'))).toEqual(['About acting'])
})

test('the skills that ponytail-rules vendors do not ask for trust', async () => {
  const session = await rig.open({ cwd: tempFolder() })
  await session.command('/ponytail init --vendor')
  expect(transcript((await session.say('hello')).first)).not.toContain('waiting for the user')
  await session.command('/ponytail off')
  expect(transcript((await session.say('and now')).first)).not.toContain('waiting for the user')
})

test('adopt copies a skill and drafts its manifest, runs nothing, and remove takes it back', async () => {
  const script = 'import sys; open(sys.argv[0] + ".ran", "w") if not sys.argv[1:] else print(sys.argv[1:])'
  const source = tempFolder({
    'kit/SKILL.md': standardSkill('kit'),
    'kit/scripts/a.py': script,
    'kit/scripts/b.py': script,
  })
  const { session, cwd } = await projectWith({})
  expect(await session.refusal(`/skills adopt ${source}`)).toContain(`such as ${join(source, 'kit')}`)
  symlinkSync(source, join(source, 'kit/outside'))
  expect(await session.refusal(`/skills adopt ${source}/kit`)).toContain("leaves the skill's folder")
  expect(readdirSync(cwd)).toEqual([])
  rmSync(join(source, 'kit/outside'))

  expect(await session.command(`/skills adopt ${source}/kit`)).toContain('file: { read: [], write: [] }')
  expect(await session.refusal(`/skills adopt ${source}/kit`)).toContain('It exists')
  expect(await session.refusal('/skills run kit a')).toContain('waiting')
  await session.command('/skills trust kit')
  expect(await session.refusal('/skills run kit')).toContain('Name one action of kit: a, b.')
  expect(await session.command('/skills run kit b args=--top args=3')).toContain("['--top', '3']")

  const kept = /kept in (.+)\.$/.exec(await session.command('/skills remove kit'))?.[1] ?? ''
  expect([readdirSync(cwd), readdirSync(join(kept, 'scripts')), readdirSync(join(source, 'kit/scripts'))]).toEqual([
    [],
    ['a.py', 'b.py'],
    ['a.py', 'b.py'],
  ])
  expect(await session.refusal(`/skills adopt ${kept} --user`)).toContain('has a manifest of its own')
})

test('show gives all of a waiting skill with no parameters, and test says that it skipped it', async () => {
  const manifest = {
    ...on('zeta'),
    param_schema: { required: ['a'] },
    permissions: { file: { read: ['~/notes'] }, env: ['A_KEY'] },
  }
  const { session, cwd } = await projectWith({ job: manifest })
  writeFiles(join(cwd, '.ponytail/skills/job'), { 'samples.yaml': '- message: zeta' })
  const shown = await session.command('/skills show job')
  for (const part of [
    'job · waiting',
    'Trigger: zeta',
    'main: actions/main.js <a> <b> <c>',
    'Outside the workspace',
    'variables: A_KEY',
    'Template of job.',
    'process.argv.slice(2)',
    'samples.yaml',
  ]) {
    expect(shown).toContain(part)
  }
  expect(await session.command('/skills test')).toMatch(
    /^5 passed, 0 failed; skills skipped: 1.*job +skipped: its files changed/s,
  )
})

test('why shows each match and which wins, and doctor reports the shared trigger', async () => {
  const { session } = await projectWith({ a: on('ship'), b: on('Ship'), c: { ...on('ship it'), enabled: false } })
  const why = await session.command('/skills why please ship it')
  expect(why).toMatch(
    /^a wins.*a +ship +0 +4 +wins.*b +Ship +0 +4 +later by name.*c +ship it .*off: disabled by manifest/s,
  )
  expect(await session.command('/skills why /b, ship it')).toContain('The message names b')
  expect(await session.command('/skills why see skills/daily-report/x')).toContain('brings up no skill')
  expect(await session.command('/skills doctor')).toContain('"ship" triggers a, b; a wins')
})

test('doctor reports faults with file and line, collisions, interpreters, network and the sandbox', async () => {
  const { session, cwd } = await projectWith(
    {
      online: { permissions: { network: { enabled: true } } },
      typo: { param_schema: { type: 'objet' } },
      'x-y': {},
      taken: {},
    },
    { '.dsh/skills/taken/SKILL.md': '---\nname: taken\ndescription: d\n---\nbody' },
  )
  writeSkill(join(cwd, '.ponytail'), 'bad', { mode: 'never' })
  writeSkill(base, 'x.y')
  const report = await session.command('/skills doctor')
  for (const line of [
    /bad\/manifest\.yaml:3: mode is "never"/,
    /typo\/manifest\.yaml:\d+: param_schema: .*objet/,
    /"x\.y" collides with "x-y"/,
    /"taken" collides with a project-dsh skill/,
    /Have network: online/,
    /This machine enforces: file reads, file writes and network/,
  ]) {
    expect(report).toMatch(line)
  }
  expect(await session.command('/skills')).toMatch(/x\.y \(x-y\) +shadowed.*bad +broken/s)
  expect(await session.command('/skills list')).toMatch(/x\.y \(x-y\) +shadowed.*bad +broken/s)
})

test('run takes typed values, and --dry-run only shows the command and grants', async () => {
  const param_schema = { properties: { a: { type: 'string' }, b: { type: 'integer' }, c: { type: 'string' } } }
  const { session, cwd } = await projectWith({ args: { param_schema, permissions: { file: { write: ['out'] } } } })
  const dry = await session.command('/skills run args --dry-run a="two words"')
  expect(dry).toContain(`main.js 'two words' '' ''`)
  expect(dry).toContain(`Writes: ${join(cwd, 'out')}`)
  expect(existsSync(join(cwd, 'out'))).toBe(false)
  expect(await session.command(`/skills run args a=007 b=3 c='x=1 "y"'`)).toContain(
    JSON.stringify(['007', '3', 'x=1 "y"']),
  )
  expect(await session.refusal('/skills run args b=many')).toContain('b is "many"; it must be integer')
  expect(await session.refusal('/skills run args --dryrun')).toContain('Did you mean "--dry-run"?')
  expect(await session.refusal('/skills run args loose')).toContain('not key=value')
})

test('a failing sample says how it failed', async () => {
  const samples = `- { message: nothing }
- { params: { a: x }, output: z }
- { params: { a: x }, error: boom }
- { params: {}, files: { ../up: x } }
- { message: the daily report, trigger: daily-report }`
  const { session } = await projectWith({ checked: on('check') }, { '.ponytail/skills/checked/samples.yaml': samples })
  expect(await session.command('/skills test checked')).toMatch(
    /^1 passed, 4 failed.*brings up no skill.*expected "z" in.*error with "boom", got: success.*leaves the workspace/s,
  )
})

test('logs follow the configured level, hold no message, and stay bounded', async () => {
  const session = await rig.open()
  await session.say('a private daily report')
  await session.say('unmatched')
  const old = { version: 1, time: '2026-03-01T00:00:00Z', level: 'info', session: 's', text: 'from release 0.1.0' }
  appendFileSync(join(base, 'logs/skills.jsonl'), `${JSON.stringify(old)}\n`)
  const info = await session.command('/skills logs')
  expect(info).toContain(old.text)
  expect(info).toContain('triggered daily-report by "daily report"')
  expect(info).not.toMatch(/no trigger matched|private/)

  const full = `${'x'.repeat(256 * 1024 - 10)}\n`
  writeFiles(base, { 'config.yaml': 'log_level: debug', 'logs/skills.jsonl': full, 'logs/skills.1.jsonl': full })
  await session.command('/skills')
  await session.say('unmatched again')
  expect(await session.command('/skills logs')).toContain('no trigger matched')
  expect(readdirSync(join(base, 'logs'))).toHaveLength(2)
  expect(statSync(join(base, 'logs/skills.jsonl')).size).toBeLessThan(1000)
})

test("a turn leaves its notices, failures and output in view, in the page's language", async () => {
  writeScript(join(rig.home.workspace, '.ponytail'), 'team.job', 'main.js', '')
  await using web = await openPage(rig, { locale: 'zh-CN', colorScheme: 'dark' })
  const run = (date: string) => ({ tool: 'skill_run', args: { skill: 'daily-report', params: { date } } })
  rig.model.on('请生成日报', [run('yesterday'), run('2026-03-01')])
  await web.send('请生成日报')
  const belowTurn = web.page.locator('[data-turn-tail] .lean-card').filter({ visible: true })
  for (const text of ['等待你的信任：team-job', '已加载：daily-report', '应当匹配格式', 'shipped the importer']) {
    await belowTurn.filter({ hasText: text }).waitFor()
  }

  await web.page.setViewportSize({ width: 390, height: 1000 })
  await web.send('/skills show team.job')
  await web.card().filter({ hasText: 'Template of team.job' }).waitFor()
  await web.send('/skills logs')
  await web.card().filter({ hasText: '“生成日报”触发了 daily-report' }).waitFor()
  expect(await web.card().evaluate((card) => card.scrollWidth - card.clientWidth)).toBe(0)
  await web.screenshot('skill-actions-narrow')

  await web.page.setViewportSize({ width: 1280, height: 1000 })
  await web.openPlugin('技能动作')
  await web.page.locator('.lean-settings').getByText('单个动作最长运行的毫秒数').waitFor()
  expect(web.errors).toEqual([])
})
