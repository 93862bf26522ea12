import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { prefixOf, SHELL, toolNames, writeFiles } from '@dsh-lean/testkit'
import { afterEach, describe, expect, test } from 'vitest'
import { bootWith, firstRequest, sharedRig, toolIn } from './support.ts'

const rig = sharedRig({})
const BRACES = 'Use style={{ color: 1 }} and {{cwd}}.'
const mc = async (line: string) => (await rig().open()).command(`/mc ${line}`)
const refusal = async (line: string) => (await rig().open()).refusal(`/mc ${line}`)
const system = async (preset?: string) => (await firstRequest(rig(), preset)).system

async function systemOfSubagent(label: string) {
  const child = rig().model.on(`${label} child`, ['ok'])
  const args = { description: 'Help', prompt: `${label} child`, run_in_background: false }
  const parent = await (await rig().open()).say(`${label} parent`, [{ tool: 'subagent', args }])
  return { parent: parent.first.system, child: child[0].system }
}

afterEach(() => mc('defaults'))

describe('sections', () => {
  test('hide, shadow and trim change the text, are listed, and can be dropped', async () => {
    const stock = await system()
    await mc('section hide harness:source, Tool:Ralph')
    await mc(`section shadow tool:${SHELL} "第一行\r\n${BRACES}"`)
    await mc('section trim tool:jobs "BUSY-poll" job_kill')
    const text = await system()
    expect(text).not.toMatch(/ralph|Track every background job/)
    expect(text).toContain(`\n第一行\n${BRACES}\n`)
    expect(text).toMatch(/You are notified in-session.*job_kill jobs/)
    expect(await mc('section')).toMatch(/tool:ralph +\d+ +0 +hide \(all\)/)

    await mc('section off all hide')
    expect(await system()).toMatch(/第一行[^]*ralph/)
    await mc(`section off tool:${SHELL},tool:jobs`)
    expect(await system()).toBe(stock)
  })

  test('a scope picks subagents, presets or sessions', async () => {
    await mc('section hide tool:ralph subagents')
    const { parent, child } = await systemOfSubagent('section')
    expect([parent.includes('ralph'), child.includes('ralph')]).toEqual([true, false])

    const session = await rig().open()
    await session.command('/mc section scope tool:ralph cordis this')
    expect((await session.say('mine')).first.system).not.toContain('ralph tool')
    expect(await system('cordis')).not.toContain('ralph tool')
    expect(await system()).toContain('ralph tool')
    await mc('section off tool:ralph hide cordis')
    expect(await system('cordis')).toContain('ralph tool')
  })

  test('the diet keeps policy and every tool', async () => {
    await mc('section diet')
    const session = await rig().open()
    await session.command('/plan')
    const { first } = await session.say('plan')
    expect(first.system).not.toContain(String(rig().host.port))
    expect(first.system).toContain('exit_plan_mode')
    expect(first.raw).toMatch(/file policy.*Approval policy/)
    expect(toolNames(first)).toHaveLength(25)
  })

  test('slips are refused, and hiding policy is never silent', async () => {
    expect(await refusal('section hide tool:rlph')).toContain('Did you mean "tool:ralph"')
    expect(await refusal('section hide tool:ralph subagent')).toContain('Did you mean "subagents"')
    expect(await refusal('section hide tool:ralph tool:goal')).toContain('is not a scope')
    expect(await refusal('section trim tool:ralph zebra')).toContain('No sentence')
    expect(await refusal('section off tool:ralph')).toContain('has no rule')
    expect(await refusal('section off all this')).toContain('No rule matches')
    expect(await mc('section hide tool:reed subagents')).toContain('Did you mean "tool:read"')
    expect(await mc('section hide plan:policy')).toContain('is policy')
    expect(await mc('status')).toContain('plan:policy is policy')
  })
})

describe('tool diet', () => {
  const bare = (schema: object) =>
    JSON.stringify(schema, (key, value) => (key === 'description' && typeof value === 'string' ? undefined : value))

  test('keeps every tool, parameter and rule about escalation', async () => {
    const stock = await firstRequest(rig())
    await mc('tools diet')
    const short = await firstRequest(rig())
    expect(toolNames(short)).toEqual([...toolNames(stock), 'mc_discover'].sort())
    for (const tool of stock.tools) expect(bare(toolIn(short, tool.name))).toBe(bare(tool))
    expect(JSON.stringify(short.tools).length).toBeLessThan(0.7 * JSON.stringify(stock.tools).length)
    const rules = toolIn(stock, SHELL)
      .description.split(/(?<=\.) (?=[A-Z])/)
      .filter((rule) => /escalat|approv/.test(rule))
    expect(rules.length).toBeGreaterThan(3)
    for (const rule of rules) expect(toolIn(short, SHELL).description).toContain(rule)
    await mc('tools full')
    expect(prefixOf(await firstRequest(rig()))).toBe(prefixOf(stock))
  })

  test('the full text comes with a search, and with the first failure only', async () => {
    const stock = await firstRequest(rig())
    await mc('tools diet')
    const miss = { tool: 'read', args: { file_path: 'absent.txt' } }
    const { results } = await (
      await rig().open()
    ).say('fail', [miss, miss, { tool: 'mc_discover', args: { query: 'grep' } }])
    const full = (name: string) => JSON.stringify(toolIn(stock, name))
    expect(results.map((result) => result.includes(full('read')))).toEqual([true, false, false])
    expect(results[2]).toContain(full('grep'))
  })

  test.skipIf(process.platform === 'win32')("a sandbox denial brings the shell's full text", async () => {
    await mc('tools diet')
    const session = await rig().open()
    await session.command('/permission read-only')
    const { results } = await session.say('touch', [{ tool: SHELL, args: { command: 'touch x', description: 'Try' } }])
    expect(results[0]).toMatch(/^\[sandbox: [^]*\{"name":"bash"/m)
  })

  test("a shell's timeout brings its full text, and a command's exit code does not", async () => {
    await mc('tools diet')
    const shell = (command: string, timeoutMs?: number) => ({
      tool: SHELL,
      args: { command, description: 'Try', timeoutMs },
    })
    const { results } = await (
      await rig().open()
    ).say('wait', [shell('exit 3'), shell('sleep 9', 50), shell('sleep 8', 50)])
    expect(results.map((result) => result.includes(`{"name":"${SHELL}"`))).toEqual([false, true, false])
  })
})

describe('prompt layer', () => {
  test('text and file end the system prompt, as typed', async () => {
    writeFiles(rig().home.workspace, { 'my rules.md': '\uFEFF用中文回答。\r\n第二行\r\n' })
    await mc(`prompt set ${BRACES}\nDon't  guess.`)
    await mc('prompt file my rules.md')
    expect((await system()).endsWith(`\n\n${BRACES}\nDon't  guess.\n\n用中文回答。\n第二行`)).toBe(true)
    await mc('prompt file off')
    expect((await system()).endsWith('guess.')).toBe(true)
    await mc('prompt scope subagents')
    const { parent, child } = await systemOfSubagent('layer')
    expect([parent.includes(BRACES), child.includes(BRACES)]).toEqual([false, true])
  })

  test('a file is read again when it changes; a missing or oversized one is reported and the turn goes on', async () => {
    const { workspace } = rig().home
    const session = await rig().open()
    writeFiles(workspace, { 'layer.md': 'First.' })
    await session.command('/mc prompt file layer.md')
    const edit = () => (writeFiles(workspace, { 'layer.md': 'Second.' }), { tool: 'job_list' })
    const { first, last } = await session.say('edit in mid-turn', [edit])
    expect([first.system.slice(-6), last.system.slice(-7)]).toEqual(['First.', 'Second.'])

    writeFiles(workspace, { 'layer.md': 'x'.repeat(300_000) })
    expect((await session.say('too big')).first.system).not.toContain('xxx')
    expect(await session.command('/mc')).toMatch(/layer\.md: 300000 bytes is over the limit/)
    rmSync(join(workspace, 'layer.md'))
    expect((await session.say('gone')).end).toBe('completed')
    expect(await session.command('/mc')).toContain('layer.md: no such file')
  })

  test('profiles outlive /mc defaults', async () => {
    await mc('prompt set Review strictly.')
    await mc('prompt profile save 审查')
    await mc('defaults')
    expect(await system()).not.toContain('Review strictly.')
    expect(await mc('prompt profile list')).toContain('审查')
    await mc('prompt profile use 审查')
    expect(await system()).toContain('Review strictly.')
    await mc('prompt off')
    expect(await system()).not.toContain('Review strictly.')
    await mc('prompt profile rm 审查')
    expect(await refusal('prompt profile use 审查')).toContain('no prompt profile')
  })
})

test('a persona replaces the preset’s, for its scope only', async () => {
  const stock = await system()
  await mc(`persona set “你是海盗。${BRACES}”`)
  expect(await system()).toBe(stock.replace(/You are a coding agent.*/, `你是海盗。${BRACES}`))
  await mc('persona scope cordis')
  expect(await system()).toBe(stock)
  expect(await system('cordis')).toContain('你是海盗')
  await mc('persona off')
  expect(await system('cordis')).not.toContain('你是海盗')
})

test('every feature works from the row, and stored settings win over it until /mc defaults', async () => {
  await using own = await bootWith(
    {
      lazy: { enabled: true, mode: 'Stable', keep: 'todo_write' },
      diet: true,
      sections: [{ name: 'harness:identity', rule: 'shadow', text: 'Row identity.' }],
      prompt: { text: 'Row layer.', file: 'row.md' },
      persona: { text: 'Row persona.', scope: 'standard, subagents' },
    },
    { files: { 'row.md': 'Row file.' } },
  )
  const fromRow = await firstRequest(own)
  expect(fromRow.system).toMatch(/^Row identity\.\n\nRow persona\.[^]*Row layer\.\n\nRow file\.$/)
  expect(toolNames(fromRow)).toContain('todo_write')

  for (const line of ['lazy off', 'persona off']) await (await own.open()).command(`/mc ${line}`)
  await own.restart({ newPort: true })
  const stored = await firstRequest(own)
  expect(toolNames(stored)).toContain('workflow')
  expect(stored.system).not.toContain('Row persona.')
  await (await own.open()).command('/mc defaults')
  expect(prefixOf(await firstRequest(own))).toBe(prefixOf(fromRow))
})

test('a rule added to the row after /mc on applies, and status says when /mc section overrules it', async () => {
  await using own = await bootWith({})
  await (await own.open()).command('/mc on')
  const sections = [{ name: 'harness:identity', rule: 'shadow', text: 'Row identity.' }]
  await own.restart({ meanwhile: () => own.home.patch({ config: { 'max-compact': { sections } } }) })
  expect((await firstRequest(own)).system).toMatch(/^Row identity\.\n\nYou are a coding agent/)
  const session = await own.open()
  await session.command('/mc section off harness:identity')
  expect(await session.command('/mc')).toContain('its rule for harness:identity is not applied')
})
