import { existsSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { listRows, parseComposition } from '@dsh-lean/core/internal'
import { boot, type ModelRequest, prefixOf, type Rig, runHeadless, toolNames, writeFiles } from '@dsh-lean/testkit'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { anchored, expectOpening, files, PLUGIN, READ, SPEC_TOOLS } from './helpers.ts'

// These tests follow one home from installing to removing, in order.
let rig: Rig
let stock: ModelRequest
const asDefault = { config: { 'agent-presets': { default: PLUGIN } } }
beforeAll(async () => {
  rig = await boot({ plugins: [PLUGIN], files, ...asDefault })
})
afterAll(() => rig.stop())

const folder = () => join(rig.home.dshHome, '.agent-presets', PLUGIN)
const composition = () => join(folder(), 'agent.cordis.yml')
const read = () => readFileSync(composition(), 'utf8')

test('as the default preset it is there for the first session of the first boot', async () => {
  expectOpening((await (await rig.open()).say('Fix the first boot')).first, SPEC_TOOLS)
  stock = (await (await rig.open({ agentPreset: 'standard' })).say('Fix the stock bug')).first
})

test("it is the host's Standard plus a marker, and says what it is without the plugin", async () => {
  const { content } = await rig.host.api.rpc<{ content: string }>('agentPreset.read', { agentPreset: 'standard' })
  expect(parseComposition(read()).toJS().slice(0, -1)).toEqual(parseComposition(content).toJS())
  for (const { plugin } of listRows(parseComposition(read()))) expect(plugin).toMatch(/^(@deepseek-ai\/|cordis:)/)
  const { presets } = await rig.host.api.rpc<{ presets: object[] }>('agentPreset.list')
  expect(presets).toContainEqual(
    expect.objectContaining({
      id: PLUGIN,
      name: 'Anchored Standard · 锚定标准模式',
      description: expect.stringContaining('Plain Standard in a profile without'),
    }),
  )
})

test('a restart writes nothing, and a BOM or CRLF is not an edit', async () => {
  writeFiles(folder(), { 'agent.cordis.yml': `\uFEFF${read().replaceAll('\n', '\r\n')}` })
  const { mtimeMs } = statSync(composition())
  await rig.restart()
  expect(statSync(composition()).mtimeMs).toBe(mtimeMs)
  const session = await anchored(rig)
  expectOpening((await session.say('Fix the line ends')).first, SPEC_TOOLS)
  expect(await session.command('/anchor')).not.toContain('edited')
})

test('an untouched install that another version wrote is rebuilt', async () => {
  const { digest } = await import('../../core/src/managed-folder.ts')
  const marker = JSON.parse(readFileSync(join(folder(), '.dsh-lean.json'), 'utf8'))
  const old = read().replace('tool-ralph', 'old-row')
  const written = { ...marker.files, 'agent.cordis.yml': [digest(Buffer.from(old))] }
  writeFiles(folder(), {
    'agent.cordis.yml': old,
    '.dsh-lean.json': JSON.stringify({ ...marker, files: written, stamp: 'an older host' }),
  })
  await rig.restart()
  expect(read()).not.toContain('old-row')
})

test('hand edits are kept, with a warning whose advice works', async () => {
  const fresh = read()
  await rig.restart({ meanwhile: () => writeFiles(folder(), { 'agent.cordis.yml': `# mine\n${fresh}` }) })
  expect(read()).toMatch(/^# mine/)
  const advice = /was edited by hand.*delete that folder and restart/
  await expect.poll(() => rig.host.log()).toMatch(advice)
  const session = await anchored(rig)
  expect(await session.command('/anchor')).toMatch(advice)
  expectOpening((await session.say('Fix my edit')).first, SPEC_TOOLS)

  await rig.restart({ meanwhile: () => rmSync(folder(), { recursive: true }) })
  expect(read()).toBe(fresh)
})

test('unloading in the middle of an opening leaves plain Standard, and loading again keeps the mode', async () => {
  const session = await anchored(rig)
  const hasCommand = () => session.command('/anchor').then(Boolean, () => false)
  const unload = async () => {
    await rig.patchUntil({ ...asDefault, disable: [PLUGIN] }, async () => !(await hasCommand()))
    return READ
  }
  const turn = await session.say('Fix the unloading', [unload])
  expectOpening(turn.first, SPEC_TOOLS)
  expect(prefixOf(turn.last)).toBe(prefixOf(stock))

  await rig.patchUntil(asDefault, hasCommand)
  await expect.poll(() => session.command('/anchor')).toMatch(/^spec · promoted/)
})

test('after the package is removed, its sessions resume as Standard', async () => {
  const session = await anchored(rig)
  await session.command('/anchor react')
  await session.say('Build a shed', [READ])
  await rig.restart({ meanwhile: () => rig.home.plugin('remove', [PLUGIN]) })
  expect(existsSync(composition())).toBe(true)
  const { first } = await session.say('Paint it')
  expect(first.messages[0].text).toBe('Build a shed')
  expect(prefixOf(first)).toBe(prefixOf(stock))
  expect(prefixOf((await (await anchored(rig)).say('Fix a new one')).first)).toBe(prefixOf(stock))
})

test('a profile without presets is left alone', async () => {
  const { requests } = await runHeadless({ plugins: [PLUGIN] }, 'Fix the headless run')
  expect(toolNames(requests[0])).toEqual(expect.arrayContaining(['glob', 'grep', 'write']))
})

test('bad config stops the load and names the key', async () => {
  await expect(boot({ plugins: [PLUGIN], config: { [PLUGIN]: { subagents: 'always' } } })).rejects.toThrow(
    /anchored-standard: subagents is "always"; expected boolean/,
  )
})
