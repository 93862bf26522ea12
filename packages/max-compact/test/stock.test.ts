import { boot, overhead, prefixOf, runHeadless, toolNames } from '@dsh-lean/testkit'
import { expect, test } from 'vitest'
import { bootWith, call, discover, LAZY, RESIDENT } from './support.ts'

const PRESETS = ['standard', 'minimal', 'code', 'cordis']

async function bodies(rig, presets = PRESETS) {
  const sent = []
  for (const agentPreset of presets) sent.push((await (await rig.open({ agentPreset })).say('hello')).first.raw)
  return sent
}

test("unconfigured, suspended and unloaded, every preset's request is the stock one byte for byte", async () => {
  await using rig = await boot()
  const stock = await bodies(rig)
  await rig.restart({ meanwhile: () => rig.home.plugin('add', ['max-compact']) })
  expect(await bodies(rig)).toEqual(stock)

  const session = await rig.open()
  for (const line of ['on', 'prompt set Be brief.', 'persona set You are terse.']) await session.command(`/mc ${line}`)
  const [changed] = await bodies(rig, ['standard'])
  expect(changed).toContain('Be brief.')
  await session.command('/mc off')
  expect(await bodies(rig)).toEqual(stock)
  expect(await session.command('/mc')).toContain('suspended')
  await session.command('/mc resume')
  expect(await bodies(rig, ['standard'])).toEqual([changed])

  await session.say('use it', [discover('todo'), call('job_list')])
  await rig.patchUntil({ disable: ['max-compact'] }, async () => (await bodies(rig, ['standard']))[0] !== changed)
  await expect.poll(() => bodies(rig, ['standard'])).toEqual([stock[0]])
  const unloaded = await session.say('and now')
  expect(toolNames(unloaded.first)).toHaveLength(25)

  rig.home.patch({})
  await rig.restart({ meanwhile: () => rig.home.plugin('remove', ['max-compact']) })
  const reopened = await session.say('still there?')
  expect(prefixOf(reopened.first)).toBe(prefixOf(unloaded.first))
  expect(reopened.first.raw).toContain('no background jobs')
})

test('minimal and Code Mode keep their tools, and status says so', async () => {
  await using rig = await bootWith({})
  const stock = await bodies(rig, ['minimal', 'code'])
  await (await rig.open()).command('/mc lazy on')
  await (await rig.open()).command('/mc tools diet')
  expect(await bodies(rig, ['minimal', 'code'])).toEqual(stock)
  expect(await (await rig.open({ agentPreset: 'minimal' })).command('/mc')).toContain('nothing to defer')
  expect(await (await rig.open({ agentPreset: 'code' })).command('/mc')).toContain('Code Mode')
})

test('the headless profile defers and calls tools', async () => {
  const options = { plugins: ['max-compact'], config: { 'max-compact': LAZY } }
  const { requests } = await runHeadless(options, 'go', [call('job_list')])
  expect(RESIDENT).toEqual(expect.arrayContaining(toolNames(requests[0])))
  expect(overhead(requests[0], 'go')).toBeLessThan(3100)
  expect(requests[1].raw).toContain('no background jobs')
})

test('bad config stops the load with plugin, key, value and what is allowed', async () => {
  await expect(bootWith({ lazy: { mode: 'fast', enable: true } })).rejects.toThrow(
    /max-compact: lazy\.mode is "fast".*stable.*native[^]*Did you mean "enabled"/,
  )
})
