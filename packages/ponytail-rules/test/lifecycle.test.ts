import {
  boot,
  evaluate,
  type Home,
  prefixChanges,
  probe,
  type Rig,
  runHeadless,
  transcript,
  writeFiles,
} from '@dsh-lean/testkit'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { packagedRoot } from '../src/rules/packaged.ts'
import {
  rulesIn,
  levelIn,
  nextLevel,
  nextRequest,
  project,
  read,
  skillsIn,
  skillText,
  subagentRequest,
  timesSent,
  upstream,
} from './support.ts'

type Layer = Parameters<Home['patch']>[0]

let rig: Rig
beforeAll(async () => {
  rig = await boot({ plugins: ['ponytail-rules'] })
})
afterAll(() => rig.stop())

const FULL = { '.ponytail/state': 'full\n' }
const OTHER_PORT = { id: 'other-port', name: new URL('fixtures/other-port.ts', import.meta.url) }
const restartWith = (layer: Layer) => rig.restart({ meanwhile: () => rig.home.patch(layer) })
const isLoaded = () => evaluate(rig, (ctx) => ctx.get('leanPonytail') !== undefined)

const patchUntil = (layer: Layer, ask: () => Promise<unknown>, answer: unknown) =>
  rig.patchUntil(layer, async () => (await ask()) === answer)

test('a restart keeps own levels and sends nothing again', async () => {
  const [inside, outside, cleared] = [await project(rig, FULL), await project(rig), await project(rig, FULL)]
  await inside.session.command('/ponytail lite --session')
  await outside.session.command('/ponytail baseline ultra')
  await outside.session.say('stop ponytail')
  await cleared.session.say('normal mode')
  writeFiles(cleared.root, FULL)
  const minimal = await project(rig, FULL, { agentPreset: 'minimal' })
  await nextRequest(minimal.session)
  const before = await nextRequest(inside.session)

  await rig.restart()
  const after = await nextRequest(inside.session)
  expect([levelIn(after), timesSent(after), prefixChanges([before, after])]).toEqual(['lite', 1, 0])
  expect([await nextLevel(outside.session), await nextLevel(cleared.session)]).toEqual(['off', 'full'])
  expect(timesSent(await nextRequest(minimal.session))).toBe(1)
  expect(await nextLevel((await project(rig)).session)).toBe('ultra')
})

describe('with every option changed', () => {
  const config = {
    dirName: '.lazy',
    placement: 'section',
    payload: 'rules',
    skills: false,
    commandName: 'lazy',
    contextOrder: -500,
    defaultMode: 'Lite',
    baseline: 'ultra',
    subagents: false,
    warnOnDuplicateInstructions: false,
  }
  const rulesAt = (level: string) => `PONYTAIL MODE ACTIVE — level: ${level}\n\n${read(packagedRoot(), 'AGENTS.md')}`
  beforeAll(() => {
    writeFiles(rig.home.dshHome, { 'dsh-lean/web/ponytail-rules.json': '{ "version": 1 }' })
    return restartWith({ config: { 'ponytail-rules': config } })
  })

  test('the short rules open the system text, with no skills, no warning and none for subagents', async () => {
    const { session } = await project(rig, { '.lazy/.gitkeep': '', 'AGENTS.md': 'You are a lazy senior developer.' })
    const request = await nextRequest(session)
    expect(request.system.slice(0, rulesAt('lite').length)).toBe(rulesAt('lite'))
    expect([timesSent(request), timesSent(request, 'Apply them once'), skillsIn(request)]).toEqual([1, 0, []])
    expect(timesSent(await subagentRequest(rig, session))).toBe(0)
    expect(await session.command('/lazy full')).toContain('misses the cache')
    expect((await nextRequest(session)).system).toContain(rulesAt('full'))
  })

  test("the row's baseline applies outside projects, and a complete prompt gets a message", async () => {
    const { session } = await project(rig, FULL, { agentPreset: 'minimal' })
    expect((await nextRequest(session)).messages.at(-1)?.text).toBe(rulesAt('ultra'))
  })
})

test('unloaded, it leaves no trace; loaded after a plugin that took its names, it still works and logs it', async () => {
  await restartWith({ rows: [probe] })
  const { root, session } = await project(rig, FULL)
  expect(await nextLevel(session)).toBe('full')

  await patchUntil({ rows: [probe], disable: ['ponytail-rules'] }, isLoaded, false)
  const request = await nextRequest(session)
  expect([levelIn(request), skillsIn(request)]).toEqual(['off', []])
  await expect(session.command('/ponytail')).rejects.toThrow('no such command')

  const rows = [probe, OTHER_PORT]
  await patchUntil({ rows, disable: ['ponytail-rules'] }, () => session.command('/ponytail'), 'other')
  await patchUntil({ rows }, isLoaded, true)
  const shared = await nextRequest(await rig.open({ cwd: root }))
  expect(transcript(shared)).toContain(upstream.getPonytailInstructions('full'))
  expect(rig.host.log()).toContain('ponytail-rules runs without /ponytail')
})

test('with command: false the rules work; once removed, sessions go on and requests are stock', async () => {
  await restartWith({ config: { 'ponytail-rules': { command: false } } })
  const [plain, minimal] = [await project(rig), await project(rig, FULL, { agentPreset: 'minimal' })]
  await expect(minimal.session.command('/ponytail')).rejects.toThrow('no such command')
  expect(timesSent(await nextRequest(minimal.session))).toBe(1)
  await minimal.session.say('stop ponytail')
  const installed = (await plain.session.say('compare')).first

  await rig.restart({
    async meanwhile() {
      rig.home.patch({})
      await rig.home.plugin('remove', ['ponytail-rules'])
    },
  })
  expect(transcript(await nextRequest(minimal.session))).toContain('Ponytail is off for this project.')
  const stock = (await (await rig.open({ cwd: plain.root })).say('compare')).first
  expect(installed.raw).toBe(stock.raw)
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
