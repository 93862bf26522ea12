import { parseComposition } from '@dsh-lean/core/internal'
import { boot, defaultModel, type ModelRequest, prefixOf, type Rig, runHeadless, toolNames } from '@dsh-lean/testkit'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { anchored, expectOpening, files, PLUGIN, READ, SPEC_TOOLS } from './helpers.ts'

// These tests follow one home from installing to removing, in order.
let rig: Rig
let stock: ModelRequest
beforeAll(async () => {
  // The row that the README gives for making it the default.
  const config = { ...defaultModel('pro'), 'agent-preset-registry': { default: PLUGIN } }
  rig = await boot({ plugins: [PLUGIN], files, config })
})
afterAll(() => rig.stop())

const rowsOf = async (agentPreset: string) =>
  parseComposition((await rig.host.api.call('agentPresets/read', { agentPreset })).content).toJS()
const presetIds = async () => (await rig.host.api.call('agentPresets/list')).presets.map(({ id }) => id)

test('as the default preset it is there for the first session of the first boot', async () => {
  expectOpening((await (await rig.open()).say('Fix the first boot')).first, SPEC_TOOLS)
  stock = (await (await rig.open({ agentPreset: 'standard' })).say('Fix the stock bug')).first
})

test("it is the host's Standard plus a marker", async () => {
  expect((await rowsOf(PLUGIN)).slice(0, -1)).toEqual(await rowsOf('standard'))
})

test('switched off in the middle of an opening it leaves plain Standard, and switched on it keeps the mode', async () => {
  const session = await anchored(rig)
  const turn = await session.say('Fix the unloading', [() => rig.switchPlugin(PLUGIN, false).then(() => READ)])
  expectOpening(turn.first, SPEC_TOOLS)
  expect(prefixOf(turn.last)).toBe(prefixOf(stock))
  expect(await presetIds()).not.toContain(PLUGIN)
  expect(prefixOf((await (await rig.open()).say('Fix it while off')).first)).toBe(prefixOf(stock))

  await rig.switchPlugin(PLUGIN, true)
  expectOpening((await (await rig.open()).say('Fix it while on')).first, SPEC_TOOLS)
  expect(await session.command('/anchor')).toMatch(/^spec · promoted/)
  expect(rig.host.complaints()).toEqual([])
})

test('after the package is removed, its sessions resume as Standard and the default still opens', async () => {
  const session = await anchored(rig)
  await session.command('/anchor react')
  await session.say('Build a shed', [READ])
  await rig.restart({ meanwhile: () => rig.home.plugin('remove', [PLUGIN]) })
  const { first } = await session.say('Paint it')
  expect(first.messages[0].text).toBe('Build a shed')
  expect(prefixOf(first)).toBe(prefixOf(stock))
  expect(prefixOf((await (await rig.open()).say('Fix a new one')).first)).toBe(prefixOf(stock))
  await expect(rig.open({ agentPreset: 'never-ours' })).rejects.toThrow('Unknown agent preset')
})

test('a profile without presets is left alone', async () => {
  const { requests } = await runHeadless({ plugins: [PLUGIN] }, 'Fix the headless run')
  expect(toolNames(requests[0])).toEqual(expect.arrayContaining(['glob', 'grep', 'write']))
})
