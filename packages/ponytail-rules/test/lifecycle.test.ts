import {
  boot,
  evaluate,
  cacheBreaks,
  currentSystem,
  probe,
  type ModelRequest,
  rendered,
  type Rig,
  runHeadless,
  transcript,
  writeFiles,
} from '@dsh-lean/testkit'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { packagedRoot } from '../src/rules/packaged.ts'
import {
  FULL,
  rulesIn,
  levelIn,
  nextLevel,
  nextRequest,
  project,
  read,
  saveSettings,
  skillsIn,
  skillText,
  subagentRequest,
  timesSent,
  upstream,
} from './support.ts'

let rig: Rig
beforeAll(async () => {
  rig = await boot({ plugins: ['ponytail-rules'], rows: [probe] })
})
afterAll(() => rig.stop())

test('a restart on another port keeps own levels and opt-ins, and sends nothing again', async () => {
  const [inside, outside, cleared] = [await project(rig, FULL), await project(rig), await project(rig, FULL)]
  const bare = await project(rig, { '.ponytail/.gitkeep': '' })
  await nextRequest(bare.session)
  await inside.session.command('/ponytail lite --session')
  await outside.session.command('/ponytail baseline ultra')
  await outside.session.say('stop ponytail')
  await cleared.session.say('normal mode')
  writeFiles(cleared.root, FULL)
  const before = await nextRequest(inside.session)

  await rig.restart({
    newPort: true,
    meanwhile: () => writeFiles(bare.root, { '.ponytail/skills/report/manifest.yaml': 'name: report' }),
  })
  const after = await nextRequest(inside.session)
  expect([levelIn(after), timesSent(after), cacheBreaks([before, after])]).toEqual(['lite', 1, 0])
  const sessions = [outside, cleared, bare, await project(rig)].map(({ session }) => session)
  expect(await Promise.all(sessions.map(nextLevel))).toEqual(['off', 'full', 'full', 'ultra'])
})

test('switched off in Plugins it adds nothing; switched on again it goes on where it was', async () => {
  const { root, session } = await project(rig, FULL)
  await session.command('/ponytail lite --session')
  const before = await nextRequest(session)

  await rig.switchPlugin('ponytail-rules', false)
  const fresh = await nextRequest(await rig.open({ cwd: root }))
  expect([timesSent(fresh), skillsIn(fresh)]).toEqual([0, []])
  await expect(session.command('/ponytail')).rejects.toThrow('no such command')

  await rig.switchPlugin('ponytail-rules', true)
  const after = await nextRequest(session)
  expect([levelIn(after), timesSent(after), cacheBreaks([before, after])]).toEqual(['lite', 1, 0])
  expect(await session.command('/ponytail')).toContain('lite, from this session')
  expect(rig.host.complaints()).toEqual([])
})

test.each([
  ['sessionProjections', 'register', 'a session has no level of its own'],
  ['workingDirectory', 'get', 'the project is the folder in which the session was opened'],
  ['skills', 'registerProvider', 'the skills are not listed'],
])('status says what a host without %s.%s costs', async (service, member, cost) => {
  const { session } = await project(rig, FULL)
  const hide = (isHidden: boolean) =>
    evaluate(
      rig,
      (ctx, [name, key, hidden]) =>
        hidden ? Reflect.set(ctx.get(name), key, null) : Reflect.deleteProperty(ctx.get(name), key),
      [service, member, isHidden] as const,
    )
  await hide(true)
  const status = await session.command('/ponytail').finally(() => hide(false))
  expect(status).toContain(`This DSH lacks ${service}.${member}, so ${cost}`)
})

test('a change of placement tells a running session where the rules now are', async () => {
  const { session } = await project(rig, FULL)
  await nextRequest(session)
  await saveSettings(rig, { placement: 'section' })
  const request = await nextRequest(session)
  expect(currentSystem(request)).toContain(upstream.getPonytailInstructions('full'))
  expect([timesSent(request, 'in the system text replace'), timesSent(request, 'MODE OFF')]).toEqual([1, 0])
})

describe('with every option changed', () => {
  const config = {
    dirName: '.lazy',
    placement: 'section',
    payload: 'rules',
    skills: false,
    commandName: 'lazy',
    contextOrder: -5000,
    defaultMode: 'Lite',
    baseline: 'ultra',
    subagents: false,
    warnOnDuplicateInstructions: false,
  }
  const rulesAt = (level: string) => `PONYTAIL MODE ACTIVE — level: ${level}\n\n${read(packagedRoot(), 'AGENTS.md')}`
  beforeAll(() => saveSettings(rig, config))
  afterAll(() => rig.host.api.rpc('dsh-lean/ponytail-rules/reset-settings'))

  test('the short rules open the system text, with no skills, no warning and none for subagents', async () => {
    const { session } = await project(rig, { '.lazy/.gitkeep': '', 'AGENTS.md': 'You are a lazy senior developer.' })
    const request = await nextRequest(session)
    expect(request.system.slice(0, rulesAt('lite').length)).toBe(rulesAt('lite'))
    expect([timesSent(request), timesSent(request, 'Apply them once'), skillsIn(request)]).toEqual([1, 0, []])
    expect(timesSent(await subagentRequest(rig, session))).toBe(0)
    expect(await session.command('/lazy full')).toContain('misses the cache')
    expect(currentSystem(await nextRequest(session))).toContain(rulesAt('full'))
  })

  test("the row's baseline applies outside projects, and a complete prompt gets a message", async () => {
    const { session } = await project(rig, FULL, { agentPreset: 'minimal' })
    expect((await nextRequest(session)).messages.at(-1)?.text).toBe(rulesAt('ultra'))
    expect(await session.command('/lazy')).toContain('the rules go in a message')
  })
})

test('loaded after a plugin that took its names, it still works and logs it', async () => {
  await saveSettings(rig, { placement: 'section' })
  await rig.switchPlugin('ponytail-rules', false)
  await evaluate(rig, (ctx) => {
    const handler = () => ({ kind: 'success' as const, text: 'other' })
    ctx.get('commands')?.register({ name: 'ponytail', description: 'Other', handler })
    ctx.get('systemPrompt')?.section({ name: 'ponytail', order: 1, text: '' })
  })
  await rig.switchPlugin('ponytail-rules', true)
  const { session } = await project(rig, FULL)
  expect(await session.command('/ponytail')).toBe('other')
  expect(rulesIn(await nextRequest(session))).toBe(upstream.getPonytailInstructions('full'))
  expect(rig.host.log()).toContain('ponytail-rules runs without /ponytail')
})

test('with command: false the rules work; once removed, sessions go on and requests are stock', async () => {
  await saveSettings(rig, { command: false, commandName: 'lazy', placement: 'context' })
  const [plain, { session }] = [await project(rig), await project(rig, FULL)]
  await expect(session.command('/lazy')).rejects.toThrow('no such command')
  expect(timesSent(await nextRequest(session))).toBe(1)
  await session.say('stop ponytail')
  const installed = (await plain.session.say('compare')).first

  await rig.restart({
    async meanwhile() {
      rig.home.patch({})
      await rig.home.plugin('remove', ['ponytail-rules'])
    },
  })
  expect(transcript(await nextRequest(session))).toContain('Ponytail is off for this project.')
  const stock = (await (await rig.open({ cwd: plain.root })).say('compare')).first
  const timeless = (request: ModelRequest) => rendered(request).map((text) => text.replace(/\d{4}-\d\d-\d\dT\S+/g, ''))
  expect(timeless(installed)).toEqual(timeless(stock))
})

test.each([
  [{}, 'Of agents'],
  [{ skillRank: 150 }, 'Of ponytail'],
])('on headless the variable sets the level, and ranks decide between skills: %j', async (config, winner) => {
  const { requests } = await runHeadless(
    {
      plugins: ['ponytail-rules'],
      config: { 'ponytail-rules': config },
      env: { PONYTAIL_DEFAULT_MODE: ' Ultra ' },
      files: {
        '../user/.config/ponytail/config.json': '{ "defaultMode": "lite" }',
        '../dsh/skills/ponytail-gain/SKILL.md': skillText('ponytail-gain', 'Of the user'),
        '.ponytail/skills/shared/SKILL.md': skillText('shared', 'Of ponytail'),
        '.agents/skills/shared/SKILL.md': skillText('shared', 'Of agents'),
      },
    },
    'work',
  )
  expect(rulesIn(requests[0]!)).toContain(upstream.getPonytailInstructions('ultra'))
  expect(transcript(requests[0]!)).toContain(`\`shared\`: ${winner}`)
  expect(transcript(requests[0]!)).not.toContain('Of the user')
})
