import { listRows, parseComposition, setRowEnabled } from '@dsh-lean/core/internal'
import {
  boot,
  defaultModel,
  evaluate,
  prefixChanges,
  probe,
  type Rig,
  SHELL,
  toolNames,
  transcript,
} from '@dsh-lean/testkit'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { anchored, expectOpening, files, MINIMAL, PLUGIN, READ, SPEC_TOOLS, subagent } from './helpers.ts'

let rig: Rig
beforeAll(async () => {
  rig = await boot({
    plugins: [PLUGIN],
    files,
    rows: [probe],
    config: { ...defaultModel('pro'), [PLUGIN]: { subagents: true } },
  })
  await anchored(rig)
})
afterAll(() => rig.stop())

const rowsOf = async (agentPreset: string) =>
  parseComposition((await rig.host.api.call('agentPresets/read', { agentPreset })).content)

/** Registers an edited copy of the preset, as a user's own preset row does. */
async function clone(id: string, edit: (rows: ReturnType<typeof parseComposition>) => unknown = () => {}) {
  const rows = await rowsOf(PLUGIN)
  edit(rows)
  await evaluate(rig, (ctx, preset) => ctx.get('agentPresets').register(preset).then(Boolean), {
    id,
    plugins: rows.toJS(),
  })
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
      expect(transcript(first)).toContain('file policy')
      expect(await session.command('/anchor')).toContain('Opening skipped: the tool "read" is missing')
    }
    await expect.poll(() => rig.host.log().match(/the tool "read" is missing/g)).toHaveLength(1)
  })

  test('in Code Mode keeps the text that describes its tools', async () => {
    const presentation = listRows(await rowsOf('ptc')).find(({ plugin }) => plugin.includes('presentation'))
    const session = await (await clone('coded', (rows) => rows.add(presentation?.node)))()
    const { first } = await session.say('Fix the program')
    expect(toolNames(first)).toEqual(['run_code'])
    expect(first.system).toContain('todo_write')
    expect(await session.command('/anchor')).toContain('Opening skipped: Code Mode')
  })
})

describe('with subagents: true', () => {
  test('a subagent opens on its own task, and widens once', async () => {
    const { seen, steps } = subagent(rig, 'Write the exporter', [READ, READ])
    await (await anchored(rig)).say('Fix it with help', steps)
    expectOpening(seen[0], [SHELL, 'read', 'write'])
    expect(seen[0].system).toContain('hands-on')
    expect(toolNames(seen[1])).toContain('grep')
    expect(prefixChanges(seen)).toBe(1)
  })

  test('a subagent keeps a persona that it was given, and gains no tool that it was denied', async () => {
    // The host's subagent service does the same to a child that a plugin starts with a persona and a tool filter.
    await evaluate(rig, (ctx) => {
      ctx.on('agent/created', ({ agent }) => {
        if (agent.session.header.origin !== 'subagent') return
        agent.ctx.systemPrompt.section({
          name: 'deployment:persona-prefix',
          order: 0,
          text: 'You are a strict reviewer.',
        })
        agent.ctx.tools.restrict({ deny: ['write'] })
      })
    })
    const children = [subagent(rig, 'Fix the diff', [READ]), subagent(rig, 'Write the report')]
    for (const { steps } of children) await (await anchored(rig)).say('Fix it by delegating', steps)
    const [fixer, writer] = children.map(({ seen }) => seen)
    expectOpening(fixer[0], SPEC_TOOLS)
    expect(fixer[0].system).toBe('You are a strict reviewer.')
    expect(fixer[1].system).not.toContain(MINIMAL)
    expect(toolNames(writer[0])).toContain('grep')
    expect([...fixer, ...writer].flatMap(toolNames)).not.toContain('write')
  })
})
