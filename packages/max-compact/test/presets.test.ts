import { prefixOf, toolNames } from '@dsh-lean/testkit'
import { expect, test } from 'vitest'
import { firstRequest, sharedRig } from './support.ts'

const presets = [
  { id: 'from-row', from: 'standard', rows: { 'tool-todo': false } },
  { id: 'my-code', from: 'code' },
]
const rig = sharedRig({ presets })
const mc = async (line: string) => (await rig().open({ agentPreset: 'standard' })).command(`/mc preset ${line}`)
const refusal = async (line: string) => (await rig().open()).refusal(`/mc preset ${line}`)
const toolsOf = async (id?: string) => toolNames(await firstRequest(rig(), id))

test('a clone in the row is there for the first session, and a clone of `code` follows `ptc`', async () => {
  expect(await toolsOf('from-row')).toEqual((await toolsOf('standard')).filter((name) => name !== 'todo_write'))
  expect(await toolsOf('my-code')).toEqual(['run_code'])
  expect(await refusal('rm from-row')).toContain("row's config")
})

test("a clone is in the host's picker at once, with a name and a description, and equals its source", async () => {
  expect(await mc('clone standard mine 我的 预设')).toContain('Reload the page')
  const { presets: listed } = await rig().host.api.call('agentPresets/list')
  expect(listed).toContainEqual(
    expect.objectContaining({ name: '我的 预设', description: expect.stringContaining('standard') }),
  )
  expect(prefixOf(await firstRequest(rig(), 'mine'))).toBe(prefixOf(await firstRequest(rig(), 'standard')))
  expect(await mc('')).toMatch(/standard +Standard mode +official[^]*mine +我的 预设 +managed, from standard/)
  expect(await refusal('clone minimal mine')).toContain('already')
  expect(await refusal('clone standard ../out')).toContain('cannot be a preset id')
  expect(await refusal('clone standrd other')).toContain('Did you mean "standard"')
})

test('toggle flips nested rows, and refuses what a clone or a clone of it would not mount with', async () => {
  await mc('clone standard elder')
  await mc('toggle elder tool-workflow')
  expect(await toolsOf('elder')).not.toContain('workflow')
  expect(await mc('elder')).toMatch(/delegation\/tool-workflow +off/)
  await mc('clone elder heir')
  await mc('toggle heir delegation/tool-workflow ON')

  expect(await refusal('toggle elder workflow-ptc off')).toContain('heir would not mount')
  expect(await toolsOf('heir')).toContain('workflow')
  expect(await refusal('toggle standard tool-web')).toContain('not managed')
  expect(await refusal('rm elder')).toContain('"heir" is a clone of it')
})

test('no session is stranded when its clone is removed, or the plugin is switched off while one is the default', async () => {
  const standard = await toolsOf('standard')
  await mc('clone minimal small')
  const [removed, kept] = [await rig().open({ agentPreset: 'small' }), await rig().open({ agentPreset: 'from-row' })]
  for (const session of [removed, kept]) await session.say(`before ${session.id}`)
  await mc('rm small')
  await rig().host.api.call('settings/update', { ns: 'agent-preset-registry', patch: { selectedDefault: 'from-row' } })
  expect(await toolsOf()).not.toContain('todo_write')

  await rig().switchPlugin('max-compact', false)
  expect(await toolsOf()).toEqual(standard)
  await rig().restart()
  for (const session of [removed, kept]) {
    expect(toolNames((await session.say(`after ${session.id}`)).first).toSorted()).toEqual(standard)
  }

  await rig().switchPlugin('max-compact', true)
  await expect.poll(() => toolsOf()).not.toContain('todo_write')
  const session = await rig().open()
  await session.command('/mc on')
  const { first, results } = await session.say('on again', [{ tool: 'mc_call', args: { name: 'job_list' } }])
  expect(toolNames(first)).toContain('mc_discover')
  expect(results[0]).toContain('no background jobs')
  expect(rig().host.complaints()).toEqual([])
})
