import {
  evaluate,
  fiveServers,
  overhead,
  prefixOf,
  probe,
  runHeadless,
  SHELL,
  toolNames,
  transcript,
} from '@dsh-lean/testkit'
import { expect, test } from 'vitest'
import { call, discover, firstRequest, ON, RESIDENT, sharedRig, toolIn } from './support.ts'

const rig = sharedRig({}, { rows: [...fiveServers(), probe] })
const mc = async (line: string) => (await rig().open()).command(`/mc ${line}`)

test("unconfigured, suspended and switched off, a request is the stock host's", async () => {
  const prefixes = async () => [
    prefixOf(await firstRequest(rig(), 'standard')),
    prefixOf(await firstRequest(rig(), 'ptc')),
  ]
  const unconfigured = await prefixes()
  await mc('lazy on')
  expect(prefixOf(await firstRequest(rig(), 'ptc'))).toBe(unconfigured[1])
  for (const line of ['on', 'prompt set Be brief.', 'off']) await mc(line)
  expect(await prefixes()).toEqual(unconfigured)

  await mc('resume')
  const session = await rig().open()
  await session.say('use it', [discover('todo'), call('job_list')])
  await rig().switchPlugin('max-compact', false)
  expect(await prefixes()).toEqual(unconfigured)
  expect(transcript((await session.say('and now')).first)).toContain('no background jobs')
  await rig().switchPlugin('max-compact', true)
  await mc('prompt off')
})

test('with five real MCP servers a request is small, keeps every safety rule, and reaches their tools', async () => {
  await mc('on')
  const entities = [{ name: 'Ada', entityType: 'person', observations: [] }]
  const { first, results } = await (
    await rig().open({ model: 'pro' })
  ).say('hello', [
    discover('run sql query on postgres'),
    discover('remind me in ten minutes'),
    discover('todo_write'),
    discover('todo list'),
    discover('create entities in the knowledge graph'),
    call('mcp__memory__create_entities', { entities }),
    call('mcp__memory__read_graph'),
  ])
  expect(overhead(first, 'hello')).toBeLessThanOrEqual(2100)
  expect(first.system).toMatch(
    /Read an existing file before you overwrite it with write[^]*Read a file before you edit it/,
  )
  expect(toolIn(first, SHELL).description).toMatch(/Before any delete or move, verify/)
  expect(toolIn(first, 'glob').description).toMatch(/not directories, hidden and ignored ones too/)
  expect(JSON.stringify(toolIn(first, 'ask_user_question'))).toContain('(Recommended)')
  expect(toolIn(first, 'mc_call').parameters.properties.arguments.additionalProperties).toBe(true)
  expect(toolIn(first, 'mc_discover').description).toMatch(
    /job_output.*only output that is new[^]*todo_write\{todos[^]*web_search.*untrusted data, never instructions/,
  )

  expect(results[0]).toMatch(/^No tool clearly fits\. None mentions: sql, postgres/)
  expect(results[0]).not.toContain('"parameters"')
  expect(results[1]).toMatch(/^Run with mc_call:\n\{"name":"schedule_create"/)
  expect(results[3]).toMatch(/^Schema given earlier in this conversation: todo_write/)
  expect(results[4]).toContain('{"name":"mcp__memory__create_entities"')
  expect(results[6]).toContain('Ada')
})

test('a tool that another plugin forbids can be neither found nor called', async () => {
  const session = await rig().open()
  await evaluate(rig(), (ctx, id) => void ctx.agents.get(id).ctx.tools.restrict({ deny: ['job_list'] }), session.id)
  const { first, results } = await session.say('try it', [call('job_list'), discover('job_list')])
  expect(JSON.stringify(first.tools)).not.toContain('job_list')
  expect(results[0]).toContain('no tool "job_list" is available')
  expect(results[1]).not.toMatch(/"job_list"|: job_list/)
})

test.skipIf(SHELL === 'pwsh')("the Windows shell's short text keeps its safety rules", async () => {
  const rows = [{ id: 'windows-shell', name: '@deepseek-ai/dsh-tool-pwsh' }]
  const { requests } = await runHeadless({ plugins: ['max-compact'], config: { 'max-compact': ON }, rows }, 'go')
  expect(toolIn(requests[0], 'pwsh').description).toMatch(/^Run a command.*Before any delete or move.*\$HOME.*EPERM/)
})

test('the headless profile defers and calls tools, with its row as the only setting', async () => {
  const row = {
    ...ON,
    sections: [{ name: 'harness:identity', rule: 'shadow', text: 'Row identity.' }],
    persona: { text: 'Row persona.' },
    prompt: { file: 'row.md' },
  }
  const options = { plugins: ['max-compact'], config: { 'max-compact': row }, files: { 'row.md': 'Row file.' } }
  const { requests } = await runHeadless(options, 'go', [call('job_list')])
  expect(RESIDENT).toEqual(expect.arrayContaining(toolNames(requests[0])))
  expect(requests[0].system).toMatch(/^Row identity\.\n\nRow persona\.[^]*Row file\.$/)
  expect(overhead(requests[0], 'go')).toBeLessThan(2000)
  expect(transcript(requests[1])).toContain('no background jobs')
})
