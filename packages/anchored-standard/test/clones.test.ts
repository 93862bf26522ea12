import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { listRows, parseComposition, setRowEnabled } from '@dsh-lean/core/internal'
import { boot, prefixChanges, type Rig, SHELL, toolNames, transcript, writeFiles } from '@dsh-lean/testkit'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { anchored, expectOpening, files, MINIMAL, PLUGIN, READ, SPEC_TOOLS, subagent } from './helpers.ts'

let rig: Rig
beforeAll(async () => {
  rig = await boot({ plugins: [PLUGIN], files, config: { [PLUGIN]: { subagents: true } } })
})
afterAll(() => rig.stop())

/** Copies the preset as the host's settings page does, and edits the copy. */
async function clone(id: string, edit: (rows: ReturnType<typeof parseComposition>) => unknown = () => {}) {
  await rig.host.api.rpc('agentPreset.copy', { from: PLUGIN, agentPreset: id })
  const folder = join(rig.home.dshHome, '.agent-presets', id)
  const rows = parseComposition(readFileSync(join(folder, 'agent.cordis.yml'), 'utf8'))
  edit(rows)
  writeFiles(folder, { 'agent.cordis.yml': rows.toString() })
  return () => rig.open({ agentPreset: id })
}

describe('a clone', () => {
  test('inherits the anchor', async () => {
    const open = await clone('mine')
    expectOpening((await (await open()).say('Fix the clone')).first, SPEC_TOOLS)
  })

  test('is plain Standard with its marker switched off', async () => {
    const session = await (await clone('unmarked', (rows) => setRowEnabled(rows, 'dsh-lean-anchor', false)))()
    expect((await session.say('Fix the marker')).first.system).toContain('You are a coding agent')
    expect(await session.command('/anchor')).toContain('not anchored')
  })

  test("opens with the other platform's shell when that is the one it has", async () => {
    const other = SHELL === 'bash' ? 'pwsh' : 'bash'
    const open = await clone('other-shell', (rows) => {
      setRowEnabled(rows, `tool-${SHELL}`, false)
      setRowEnabled(rows, `tool-${other}`, true)
    })
    expectOpening((await (await open()).say('Fix the shell')).first, [other, 'edit', 'read'])
  })

  test('that lacks a needed tool gets its full catalog, and the cause is logged once', async () => {
    const open = await clone('no-files', (rows) => setRowEnabled(rows, 'tool-fs', false))
    for (const message of ['Fix the one', 'Fix the other']) {
      const session = await open()
      const { first } = await session.say(message)
      expect(toolNames(first)).toEqual(expect.arrayContaining([SHELL, 'glob', 'skill']))
      expect(transcript(first)).toContain('runtime context')
      expect(await session.command('/anchor')).toContain('Opening skipped: the tool "read" is missing')
    }
    await expect.poll(() => rig.host.log().match(/the tool "read" is missing/g)).toHaveLength(1)
  })

  test('in Code Mode keeps the text that describes its tools', async () => {
    const { content } = await rig.host.api.rpc<{ content: string }>('agentPreset.read', { agentPreset: 'code' })
    const presentation = listRows(parseComposition(content)).find(({ plugin }) => plugin.includes('presentation'))
    const session = await (await clone('coded', (rows) => rows.add(presentation?.node)))()
    const { first } = await session.say('Fix the program')
    expect(toolNames(first)).toEqual(['run_code'])
    expect(first.system).toContain('todo_write')
    expect(await session.command('/anchor')).toContain('Opening skipped: Code Mode')
  })
})

describe('with subagents: true', () => {
  test('a subagent opens on its own task, and widens once', async () => {
    const seen = rig.model.on('Write the exporter', [READ, READ])
    await (await anchored(rig)).say('Fix it with help', [subagent('Write the exporter')])
    expectOpening(seen[0], [SHELL, 'read', 'write'])
    expect(seen[0].system).toContain('hands-on')
    expect(toolNames(seen[1])).toContain('grep')
    expect(prefixChanges(seen)).toBe(1)
  })

  test('a subagent keeps a persona that it was given, and gains no tool that it was denied', async () => {
    const open = await clone('reviewers', (rows) => {
      const row = listRows(rows).find(({ id }) => id === 'tool-subagent')
      row?.node.setIn(['config', 'persona'], 'You are a strict reviewer.')
      row?.node.setIn(['config', 'toolFilter'], rows.createNode({ deny: ['write'] }))
    })
    const [fixer, writer] = [rig.model.on('Fix the diff', [READ]), rig.model.on('Write the report', [])]
    await (await open()).say('Fix both', [subagent('Fix the diff'), subagent('Write the report')])
    expectOpening(fixer[0], SPEC_TOOLS)
    expect(fixer[0].system).toBe('You are a strict reviewer.')
    expect(fixer[1].system).not.toContain(MINIMAL)
    expect(toolNames(writer[0])).toContain('grep')
    expect([...fixer, ...writer].flatMap(toolNames)).not.toContain('write')
  })
})
