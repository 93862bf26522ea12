import {
  cacheBreaks,
  defaultModel,
  openPage,
  overhead,
  PLUGINS,
  rendered,
  type Rig,
  toolNames,
  transcript,
} from '@dsh-lean/testkit'
import { afterEach, beforeAll, describe, expect, test } from 'vitest'
import { ASK, bootMix, MC_ON, portable, SHOUT, use } from './support.ts'

describe.for([
  { order: 'in order', plugins: PLUGINS },
  { order: 'reversed', plugins: PLUGINS.toReversed() },
])('all plugins, $order', ({ plugins }) => {
  let rig: Rig
  beforeAll(async () => {
    rig = await bootMix(plugins, { config: { ...MC_ON, ...defaultModel('pro') } })
    return () => rig.stop()
  })
  afterEach(async () => (await rig.open()).command('/mc defaults'))
  const anchored = () => rig.open({ agentPreset: 'anchored-standard' })

  test('the opening is the same under /mc on, and promotion brings the lazy tools and the rules', async () => {
    const session = await anchored()
    await session.command('/mc prompt set End with a summary.')
    const { first, last } = await session.say('Write a snake game', [use('read', { file_path: 'parser.js' })])
    expect(toolNames(first)).toEqual(['bash', 'read', 'write'])
    expect(rendered(first).join()).not.toMatch(/PONYTAIL|shout|mc_discover|End with a summary/)
    expect(last.tools).toEqual((await (await rig.open()).say('hello')).first.tools)
    expect(rendered(last).join()).toMatch(/End with a summary[^]*PONYTAIL MODE ACTIVE/)
    expect(overhead(first, '')).toBeLessThan(overhead(last, ''))

    await session.command('/mc off')
    expect(portable(rig, (await (await anchored()).say('Write a snake game')).first)).toBe(portable(rig, first))
  })

  test("/mc persona wins over the anchor's from the first request, and both statuses say so", async () => {
    const session = await anchored()
    await session.command('/mc persona set You are a {{ careful }} reviewer.')
    const { first, last } = await session.say('修复这个报错', [use('read', { file_path: 'parser.js' })])
    expect(first.system).toBe('You are a {{ careful }} reviewer.')
    expect(last.system).toContain('You are a {{ careful }} reviewer.')
    expect(await session.command('/mc')).toContain("wins over the preset's and the anchor's")
    expect(await session.command('/anchor')).toContain('/mc persona')
  })

  test('a trigger skips the opening, and the model is told how to reach the deferred skill_run', async () => {
    const turn = await (await anchored()).say('Fix it and shout hello', [use('skill_run', SHOUT)])
    expect(toolNames(turn.first)).not.toContain('skill_run')
    expect(transcript(turn.first)).toContain('Repeat what the script prints.')
    expect(transcript(turn.first)).toMatch(/mc_call:\n\{"name":"skill_run"/)
    expect(turn.results[0]).toContain('HELLO')
    expect(cacheBreaks(turn.requests)).toBe(0)
  })

  test('/mc pt sets the level, and calls through the gateway count toward the quota', async () => {
    const session = await rig.open()
    await session.command('/mc pt ultra')
    const calls = Array.from({ length: 6 }, (_, n) => use('ask_powerful_model', { question: `Question ${n}?` }))
    const { first, results } = await session.say('ask away', calls)
    expect(transcript(first)).toContain('level: ultra')
    expect(results.map((result) => result.startsWith('Prompt ready'))).toEqual([true, true, true, true, true, false])
  })
})

test('the cards of deferred tools are in view when the turn ends', async () => {
  await using rig = await bootMix(PLUGINS, { config: { ...MC_ON, ...defaultModel('pro') } })
  await using web = await openPage(rig)
  rig.model.on('Use both', [use('ask_powerful_model', ASK), use('skill_run', SHOUT), 'Both ran.'])
  await web.send('Use both')
  const afterTurn = web.page.locator('[data-turn-tail]')
  await expect.poll(() => afterTurn.innerText()).toMatch(/shout ran[^]*HELLO/)
  await afterTurn.locator('.lean-card').getByRole('button', { name: 'Copy' }).click()
  await expect.poll(() => web.page.evaluate(() => navigator.clipboard.readText())).toContain('secretSauce')
  const last = rig.model.requests.at(-1)!
  expect(toolNames(last).join()).not.toMatch(/ask_powerful_model|skill_run/)
  expect(transcript(last).match(/^(ask_powerful_model|skill_run) \{/gm)).toHaveLength(2)
  await web.screenshot('all-plugins')
  expect(web.errors).toEqual([])
})
