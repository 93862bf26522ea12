import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { boot, openPage, type Rig, writeFiles } from '@dsh-lean/testkit'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { activated, on, tempFolder, userBase, writeScript, writeSkill } from './support.ts'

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

test.each([false, true])("init leaves ponytail-rules' opt-in as it was: %s", async (optedIn) => {
  const cwd = tempFolder()
  if (optedIn) mkdirSync(join(cwd, '.ponytail'))
  const hasRules = async () => /lazy senior/i.test((await (await rig.open({ cwd })).say('hello')).first.raw)
  expect(await hasRules()).toBe(optedIn)
  await (await rig.open({ cwd })).command('/skills init job')
  expect(await hasRules()).toBe(optedIn)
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
  const info = await session.command('/skills logs')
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

test.each([
  ['en-US', 'light', 'is trusted', 'daily-report ran'],
  ['zh-CN', 'dark', '已信任', 'daily-report 已运行'],
] as const)('the cards are drawn in %s, %s', async (locale, colorScheme, trusted, ran) => {
  const permissions = { file: { read: ['./logs', '~/notes'] }, network: { enabled: true } }
  writeScript(join(rig.home.workspace, '.ponytail'), `team.${colorScheme}`, 'main.js', '', { permissions })
  await using web = await openPage(rig, { locale, colorScheme })
  const run = (date: string) => ({ tool: 'skill_run', args: { skill: 'daily-report', params: { date } } })
  rig.model.on(`daily report ${locale}`, [run('yesterday'), run('2026-03-01')])
  await web.send(`daily report ${locale}`)
  await expect.poll(() => web.card().textContent()).toContain(ran)
  await web.send('/skills')
  await web.send(`/skills trust team.${colorScheme}`)
  await expect.poll(() => web.card().textContent()).toContain(trusted)
  await web.page.setViewportSize({ width: 1200, height: 1500 })
  await web.screenshot(`skill-actions-${locale}-${colorScheme}`)
  expect(web.errors).toEqual([])
})
