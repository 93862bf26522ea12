import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import {
  boot,
  countTokens,
  evaluate,
  cacheBreaks,
  currentSystem,
  rendered,
  prefixOf,
  probe,
  runHeadless,
  toolNames,
  transcript,
} from '@dsh-lean/testkit'
import { expect, test } from 'vitest'
import which from 'which'
import { activated, on, runSkill, tempFolder, userBase, writeScript } from './support.ts'

const ECHO = 'console.log("ran")'
const RUN = [{ tool: 'skill_run', args: { skill: 'job' } }]

test('the prefix holds as skills come and go, across a restart, and off and on harms nothing', async () => {
  await using rig = await boot({ plugins: ['anchored-standard', 'max-compact', 'skill-actions'], rows: [probe] })
  const [pro, flash, code] = [
    await rig.open({ model: 'pro' }),
    await rig.open({ model: 'flash' }),
    await rig.open({ agentPreset: 'ptc' }),
  ]
  const [empty, flashEmpty, codeEmpty] = [
    (await pro.say('hello')).first,
    (await flash.say('hello')).first,
    (await code.say('hello')).first,
  ]
  expect(toolNames(empty)).not.toContain('skill_run')
  expect(existsSync(userBase(rig))).toBe(false)

  // The first skill is added. Flash gets the tool in its history; Pro keeps its tools and can still run it.
  const folder = writeScript(userBase(rig), 'job', 'main.js', ECHO, on('the job'))
  const [late, joined] = [await pro.say('do the job', RUN), await flash.say('do the job', RUN)]
  expect([late.results, joined.results]).toEqual([['ran'], ['ran']])
  expect(transcript(late.first)).toContain('skill_run is not in your tool list')
  expect(await pro.command('/skills')).toContain('a new session lists it')
  expect(joined.first.added.map(({ name }) => name)).toEqual(['skill_run'])
  expect(transcript(joined.first)).not.toContain('not in your tool list')
  expect(currentSystem((await code.say('do the job')).first)).toBe(codeEmpty.system)

  const after = await rig.open()
  const listed = (await after.say('do the job now')).first
  expect(countTokens(JSON.stringify(listed.tools.find(({ name }) => name === 'skill_run')))).toBeLessThanOrEqual(150)
  expect(listed.system).toBe(flashEmpty.system)
  await after.command('/skills mode manual')

  // An anchored opening with a text-only reply, followed at once or after a restart.
  const anchored = [
    await rig.open({ agentPreset: 'anchored-standard' }),
    await rig.open({ agentPreset: 'anchored-standard' }),
  ] as const
  for (const session of anchored)
    expect(rendered((await session.say('fix the bug')).first).join()).not.toMatch(/skill_run|About job/)
  expect(toolNames((await anchored[0].say('go on')).first)).toContain('skill_run')

  await rig.restart()
  expect(toolNames((await anchored[1].say('go on')).first)).toContain('skill_run')
  const [resumed, flashResumed] = [(await pro.say('the job again')).first, (await flash.say('the job again')).first]
  expect(activated(resumed)).toEqual(['job'])
  expect(await after.command('/skills')).toContain('manual, set by /skills mode')
  expect(await runSkill(after, { skill: 'job' })).toBe('ran')

  await rig.switchPlugin('skill-actions', false)
  const stock = (await (await rig.open({ model: 'flash' })).say('hello')).first
  expect(prefixOf(stock)).toBe(prefixOf(flashEmpty))
  expect(transcript(stock)).not.toContain('job')
  // The host forgets the modules of a plugin that is off, but not in every install.
  await evaluate(
    rig,
    (ctx, modules) => void ctx.get('hmr').evict(ctx.get('hmr').profileModules([modules])),
    join(rig.home.dshHome, 'profiles/web/node_modules'),
  )
  await rig.switchPlugin('skill-actions', true)
  expect(await runSkill(after, { skill: 'job' })).toBe('ran')

  // The last skill is removed.
  rmSync(folder, { recursive: true })
  expect(cacheBreaks([listed, (await after.say('gone')).first])).toBe(0)
  expect(cacheBreaks([empty, ...late.requests, resumed, (await pro.say('gone too')).first])).toBe(0)
  expect(cacheBreaks([flashEmpty, ...joined.requests, flashResumed, (await flash.say('gone too')).first])).toBe(0)

  // Under max-compact, a skill that comes later is reached through the gateway.
  await after.command('/mc on')
  const lazy = await rig.open({ model: 'flash' })
  const before = await lazy.say('hello')
  writeScript(userBase(rig), 'job', 'main.js', ECHO, on('the job'))
  const wrapped = await lazy.say('the job', [
    { tool: 'mc_call', args: { name: 'skill_run', arguments: { skill: 'job' } } },
  ])
  expect([wrapped.results, cacheBreaks([before.first, ...wrapped.requests])]).toEqual([['ran'], 0])
  await after.command('/mc off')

  // A host that lacks a feature. Only the tool is lost, and both replies say so.
  await rig.switchPlugin('skill-actions', false)
  await evaluate(
    rig,
    (ctx) => void Object.defineProperty(Object.getPrototypeOf(ctx.get('tools')), 'restrict', { value: undefined }),
  )
  await rig.switchPlugin('skill-actions', true)
  const lacking = await rig.open()
  expect(prefixOf((await lacking.say('hello')).first)).toBe(prefixOf(flashEmpty))
  for (const line of ['/skills', '/skills doctor'])
    expect(await lacking.command(line)).toContain('lacks tools.restrict, so the model cannot run scripts')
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
      config: { 'skill-actions': { timeoutMs: 2000 } },
      env: { PATH: tools },
    })
    const folder = writeScript(userBase(rig), 'job', 'main.js', ECHO)
    writeScript(userBase(rig), 'windows', 'main.ps1', '', { permissions: { shell: { enabled: true } } })
    const session = await rig.open()
    const doctor = await session.command('/skills doctor')
    expect(doctor).toContain('This machine enforces: nothing (bwrap: no namespaces here)')
    expect(doctor).toMatch(/windows\/manifest\.yaml:\d+: pwsh is not installed/)

    const rejected = await session.say('first', RUN)
    expect(rejected.approvals[0]?.reason).toContain('file reads, file writes, network access cannot be enforced')
    expect(rejected.approvals[0]?.displayReason).toMatchObject({ zh: expect.stringContaining('不受限') })
    expect(rejected.results[0]).toContain('/skills trust job --unconfined')
    for (const message of ['second', 'third']) {
      const approved = await session.say(message, RUN, { approve: true })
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
    expect(await runSkill(session, { skill: 'job' })).toContain('it timed out after 2000 ms')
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
