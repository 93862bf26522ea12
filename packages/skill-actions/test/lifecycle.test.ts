import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import {
  boot,
  countTokens,
  evaluate,
  prefixChanges,
  prefixOf,
  probe,
  type Rig,
  runHeadless,
  toolNames,
  transcript,
} from '@dsh-lean/testkit'
import { expect, test } from 'vitest'
import which from 'which'
import { activated, on, runSkill, tempFolder, userBase, writeScript } from './support.ts'

const ECHO = 'console.log("ran")'

/** The host does not always write its latest events before it stops. */
async function restart(rig: Rig) {
  await evaluate(rig, async (ctx) => {
    for (const { session } of ctx.get('agents').list()) await ctx.get('sessions').flush(session)
  })
  await rig.restart()
}

test('the prefix holds as skills come and go, across a restart; unloading and removal leave the stock host', async () => {
  await using rig = await boot({ plugins: ['skill-actions'], rows: [probe] })
  const before = await rig.open()
  const empty = (await before.say('hello')).first
  expect(toolNames(empty)).not.toContain('skill_run')
  expect(existsSync(userBase(rig))).toBe(false)

  // The first skill is added: a running session keeps its tools and can still run it.
  const folder = writeScript(userBase(rig), 'job', 'main.js', ECHO, on('the job'))
  const late = await before.say('do the job', [{ tool: 'skill_run', args: { skill: 'job' } }])
  expect(late.results).toEqual(['ran'])
  expect(transcript(late.first)).toContain('skill_run is not in your tool list')
  expect(await before.command('/skills')).toContain('a new session lists it')

  const after = await rig.open()
  const listed = (await after.say('do the job now')).first
  expect(countTokens(JSON.stringify(listed.tools.find(({ name }) => name === 'skill_run')))).toBeLessThanOrEqual(150)
  expect(listed.system).toBe(empty.system)
  await after.command('/skills mode manual')

  await restart(rig)
  const resumed = (await before.say('the job again')).first
  expect(activated(resumed)).toEqual(['job'])
  expect(await after.command('/skills')).toContain('manual, set by /skills mode')
  expect(await runSkill(after, { skill: 'job' })).toBe('ran')

  // The last skill is removed.
  rmSync(folder, { recursive: true })
  expect(prefixChanges([listed, (await after.say('gone')).first])).toBe(0)
  expect(prefixChanges([empty, ...late.requests, resumed, (await before.say('gone too')).first])).toBe(0)

  writeScript(userBase(rig), 'job', 'main.js', ECHO, on('the job'))
  const isGone = () => evaluate(rig, (ctx) => ctx.get('leanSkillActions') === undefined)
  await rig.patchUntil({ rows: [probe], disable: ['skill-actions'] }, isGone)
  const stock = (await (await rig.open()).say('hello')).first
  expect([prefixOf(stock), stock.messages]).toEqual([prefixOf(empty), empty.messages])

  rig.home.patch({})
  await rig.restart({ meanwhile: () => rig.home.plugin('remove', ['skill-actions']) })
  const orphan = (await after.say('still there?')).first
  expect(activated(orphan)).toEqual(['job'])
  expect(prefixOf(orphan)).toBe(prefixOf(empty))
})

test('beside max-compact and anchored-standard, the tool is reachable and short tool lists hold too', async () => {
  await using rig = await boot({ plugins: ['skill-actions', 'max-compact', 'anchored-standard'], rows: [probe] })
  const lazy = await rig.open()
  await lazy.command('/mc on')
  const sessions = [lazy, await rig.open({ agentPreset: 'ptc' }), await rig.open({ agentPreset: 'minimal' })]
  const prefixes = async (message: string) => {
    const found = []
    for (const session of sessions) found.push(prefixOf((await session.say(message)).first))
    return found
  }
  const before = await prefixes('hello')
  expect(before.join()).not.toContain('skill_run')

  writeScript(userBase(rig), 'job', 'main.js', ECHO, on('the job'))
  expect(await prefixes('the job')).toEqual(before)
  const gateway = [{ tool: 'mc_call', args: { name: 'skill_run', arguments: { skill: 'job' } } }]
  for (const session of [lazy, await rig.open()])
    expect((await session.say('run it', gateway)).results).toEqual(['ran'])

  const anchored = await rig.open({ agentPreset: 'anchored-standard' })
  expect((await anchored.say('fix the bug')).first.raw).not.toMatch(/skill_run|About job/)
  await restart(rig)
  expect(prefixOf((await anchored.say('go on')).first)).toContain('skill_run')
})

test.runIf(process.platform === 'linux')(
  'where the sandbox does not start, each run needs approval or --unconfined',
  async () => {
    const tools = tempFolder()
    // A machine that forbids user namespaces, and has few programs.
    symlinkSync(which.sync('which'), join(tools, 'which'))
    writeFileSync(join(tools, 'bwrap'), '#!/bin/sh\necho "bwrap: no namespaces here" >&2\nexit 1\n', { mode: 0o755 })
    await using rig = await boot({
      plugins: ['skill-actions'],
      config: { 'skill-actions': { timeoutMs: 3000 } },
      env: { PATH: tools },
    })
    const folder = writeScript(userBase(rig), 'job', 'main.js', ECHO)
    writeScript(userBase(rig), 'windows', 'main.ps1', '', { permissions: { shell: { enabled: true } } })
    const session = await rig.open()
    const script = [{ tool: 'skill_run', args: { skill: 'job' } }]
    const doctor = await session.command('/skills doctor')
    expect(doctor).toContain('This machine enforces: nothing (bwrap: no namespaces here)')
    expect(doctor).toMatch(/windows\/manifest\.yaml:\d+: pwsh is not installed/)

    const rejected = await session.say('first', script)
    expect(rejected.approvals[0]?.reason).toContain('file reads, file writes, network access cannot be enforced')
    expect(rejected.results[0]).toContain('/skills trust job --unconfined')
    for (const message of ['second', 'third']) {
      const approved = await session.say(message, script, { approve: true })
      expect(approved.approvals).toHaveLength(1)
      // The host's own sandbox still applies, and refuses if this kernel gives it no other way either.
      expect(approved.results[0]).toMatch(/^ran\n\n\[This ran unconfined|no sandbox backend is usable/)
    }

    // Under full access nobody is asked.
    await session.command('/permission danger-full-access')
    expect(await runSkill(session, { skill: 'job' }, { approve: true })).toContain('/skills trust job --unconfined')
    expect(await session.refusal('/skills run job')).toContain('/skills trust job --unconfined')
    await session.command('/skills trust job --unconfined')
    expect(await runSkill(session, { skill: 'job' })).toMatch(/^ran\n\n\[This ran unconfined/)

    writeFileSync(join(folder, 'actions/main.js'), 'setInterval(() => {}, 1000)')
    expect(await session.refusal('/skills run job')).toContain('--unconfined')
    await session.command('/skills trust job --unconfined')
    expect(await runSkill(session, { skill: 'job' })).toContain('it timed out after 3000 ms')
  },
)

test('on the headless host, with a moved home and the launch variables', async () => {
  const home = join(tempFolder(), 'elsewhere')
  mkdirSync(home)
  writeScript(home, 'job', 'main.js', ECHO, { ...on('the job'), mode: 'manual' })
  writeScript(home, 'other.job', 'main.js', ECHO, { ...on('the job'), priority: 1, enabled: true })
  const env = { PONYTAIL_SKILLS_MODE: 'Auto', PONYTAIL_SKILLS_DISABLE: 'other, unused' }
  const { requests } = await runHeadless(
    { plugins: ['skill-actions'], config: { 'skill-actions': { home } }, env },
    'do the job',
    [{ tool: 'skill_run', args: { skill: 'job' } }],
  )
  expect(requests.map(activated)).toEqual([['job'], ['job']])
  expect(requests[1]?.messages.at(-1)?.text).toBe('ran')
})
