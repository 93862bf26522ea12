import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { prefixOf, toolNames, writeFiles } from '@dsh-lean/testkit'
import { expect, test } from 'vitest'
import { firstRequest, sharedRig } from './support.ts'

const rig = sharedRig({ presets: [{ id: 'from-row', from: 'standard', rows: { 'tool-web': false } }] })
const mc = async (line: string) => (await rig().open()).command(`/mc preset ${line}`)
const refusal = async (line: string) => (await rig().open()).refusal(`/mc preset ${line}`)
const toolsOf = async (id: string) => toolNames(await firstRequest(rig(), id))
const fileOf = (id: string) => join(rig().home.dshHome, '.agent-presets', id, 'agent.cordis.yml')

test('a clone in the row is there for the first session', async () => {
  expect(await toolsOf('from-row')).toEqual((await toolsOf('standard')).filter((name) => name !== 'web_search'))
  expect(await refusal('rm from-row')).toContain("row's config")
})

test("a clone is in the host's picker at once, equals its source and keeps !!js values", async () => {
  await mc('clone standard mine 我的 预设')
  expect(JSON.stringify(await rig().host.api.rpc('agentPreset.list'))).toContain('我的 预设')
  expect(prefixOf(await firstRequest(rig(), 'mine'))).toBe(prefixOf(await firstRequest(rig(), 'standard')))
  expect(readFileSync(fileOf('mine'), 'utf8')).toContain('!!js')
  expect(await mc('')).toMatch(/standard .*official[^]*mine .*managed, from standard/)
  expect(await refusal('clone minimal mine')).toContain('already')
  expect(await refusal('clone standard ../out')).toContain('cannot be a preset id')
  expect(await refusal('clone standrd other')).toContain('Did you mean "standard"')
})

test('toggle flips nested rows, and refuses what would not mount', async () => {
  await mc('clone standard toggled')
  await mc('toggle toggled tool-ralph')
  expect(await toolsOf('toggled')).not.toContain('ralph')
  expect(await mc('toggled')).toMatch(/delegation\/tool-ralph +off/)
  await mc('toggle toggled delegation/tool-ralph ON')
  expect(await toolsOf('toggled')).toContain('ralph')

  expect(await refusal('toggle toggled workflow-worker-thread off')).toMatch(/would not mount.*workflow/s)
  expect(await toolsOf('toggled')).toContain('workflow')
  expect(await refusal('toggle standard tool-web')).toContain('not managed')
})

test('a toggle is refused when a clone of the clone would not mount', async () => {
  await mc('clone standard elder')
  for (const row of ['tool-workflow', 'tool-ralph']) await mc(`toggle elder ${row} off`)
  await mc('clone elder heir')
  await mc('toggle heir tool-workflow on')
  expect(await refusal('toggle elder workflow-worker-thread off')).toContain('heir would not mount')
  expect(await toolsOf('heir')).toContain('workflow')
})

test('trying a toggle leaves nothing mounted that would block the source', async () => {
  await mc('clone cordis tinker')
  for (const state of ['off', 'on']) await mc(`toggle tinker tool-web ${state}`)
  expect(await toolsOf('cordis')).toContain('cordis_run')
})

test('a clone whose folder was deleted is derived again', async () => {
  await mc('clone standard lost')
  rmSync(dirname(fileOf('lost')), { recursive: true })
  await mc('toggle lost tool-web off')
  expect(await toolsOf('lost')).not.toContain('web_search')
})

test('a clone follows its source and keeps its edits; hand edits are never overwritten', async () => {
  const standard = readFileSync(fileOf('from-row'), 'utf8')
  const source = (text: string) =>
    writeFiles(join(rig().home.dshHome, '.agent-presets/theirs'), { 'agent.cordis.yml': text })
  source(standard)
  await mc('clone theirs follower')
  await mc('toggle follower tool-todo off')
  await mc('clone theirs edited')
  appendFileSync(fileOf('edited'), '# mine\n')
  expect(await mc('list')).toMatch(/theirs .*external/)

  await rig().restart({
    meanwhile: () => source(standard.replace('You are a coding agent', 'You are an upgraded agent')),
  })
  const request = await firstRequest(rig(), 'follower')
  expect(request.system).toContain('upgraded agent')
  expect(toolNames(request)).not.toContain('todo_write')
  for (const line of ['toggle edited tool-todo', 'rm edited']) expect(await refusal(line)).toContain('hand edits')
  expect(await mc('')).toContain('hand edits')
  expect(readFileSync(fileOf('edited'), 'utf8')).toContain('# mine')
})

test('rm removes only managed presets, and says what sessions need', async () => {
  await mc('clone minimal parent')
  await mc('clone parent child')
  expect(await refusal('rm parent')).toContain('"child" is a clone of it')
  expect(await refusal('rm standard')).toContain('not managed')
  expect(await mc('rm child')).toContain('need it to resume')
  expect(existsSync(fileOf('child'))).toBe(false)
  await expect(rig().open({ agentPreset: 'child' })).rejects.toThrow('child')
})
