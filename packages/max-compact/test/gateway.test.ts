import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { catalogServer, lastResult, SHELL, transcript } from '@dsh-lean/testkit'
import { expect, test } from 'vitest'
import { call, discover, sharedRig } from './support.ts'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=='
const open = { type: 'object' } as const
const shop = catalogServer('shop', [
  {
    name: 'order',
    description: 'Order an item',
    inputSchema: {
      ...open,
      properties: { size: { enum: ['S', 'M'] } },
      required: ['size'],
      additionalProperties: false,
    },
  },
  {
    name: 'refund',
    description: 'Refund an order',
    inputSchema: {
      ...open,
      properties: {
        price: { type: 'number', multipleOf: 0.01, minimum: 0, exclusiveMinimum: true },
        count: { oneOf: [{ type: 'integer' }, { type: 'number' }] },
        currency: { $ref: '#/$defs/currency' },
        constructor: { type: 'string' },
        reason: { type: 'string', default: 'none', pattern: String.raw`^[a-z\_]+$` },
        box: { type: 'array', items: [{ type: 'number' }] },
      },
      required: ['price', 'reason'],
      $defs: { currency: { $ref: '#/$defs/code' }, code: { type: 'string' }, unused: { type: 'null' } },
    },
  },
  {
    name: 'broken',
    description: 'Fails',
    inputSchema: open,
    result: { isError: true, content: [{ type: 'text', text: 'sold out' }] },
  },
  {
    name: 'photo',
    description: 'A photo',
    inputSchema: open,
    result: { content: [{ type: 'image', mimeType: 'image/png', data: PIXEL }] },
  },
])
const rig = sharedRig(
  { lazy: { enabled: true, hide: [SHELL] } },
  {
    rows: [shop.row, { id: 'odd-tools', name: new URL('fixtures/odd-tools.ts', import.meta.url) }],
    config: { 'llm-deepseek': { models: [{ id: 'deepseek-v4-flash', inputModalities: ['text', 'image'] }] } },
  },
)

let turns = 0
async function run(script, options?) {
  const session = await rig().open()
  const turn = await session.say(`turn ${++turns}`, script, options)
  const logged = (await session.events()).filter(({ type }) => type === 'tool/result')
  return { ...turn, session, failed: logged.map(({ data }) => data.message.content[0].isError === true) }
}

test('needs no discovery, and takes arguments as an object or as JSON text', async () => {
  const { results } = await run([call('mcp__shop__order', { size: 'S' }), call('mcp__shop__order', '{"size":"M"}')])
  expect(results).toEqual(['order ran with {"size":"S"}', 'order ran with {"size":"M"}'])
})

test('what a server would take is not refused, and an older draft is still checked', async () => {
  const { results } = await run([
    call('mcp__shop__refund', { price: 19.99, count: 1, box: [1] }),
    call('mcp__shop__refund', { currency: 1 }),
    call('job_list', ''),
  ])
  expect(results[0]).toContain('refund ran with')
  expect(results[1]).toMatch(/required property 'price'; currency must be string/)
  expect(Object.keys(JSON.parse(results[1].split('\n').at(-1)).parameters.$defs)).toEqual(['currency', 'code'])
  expect(results[2]).toContain('no background jobs')
})

test('wrong arguments get the schema, and a wrong name gets near ones', async () => {
  const { results, failed } = await run([
    call('mcp__shop__order', { size: 'XL', colour: 'red' }),
    call('order', { size: 'S' }),
    { tool: 'mc_call', args: { name: 'mcp__shop__order', size: 'S' } },
    call('mc_call', { name: 'job_list' }),
  ])
  expect(results[0]).toMatch(/additional properties: "colour".*\["S","M"\]\n\{"name":"mcp__shop__order"/)
  expect(results[1]).toContain('Did you mean: mcp__shop__order')
  expect(results[2]).toContain('put size inside "arguments"')
  expect(failed).toEqual([true, true, true, true])
})

test('a deferred tool called directly works, and is checked too', async () => {
  const { results } = await run([{ tool: 'mcp__shop__order', args: { size: 'S' } }, { tool: 'mcp__shop__order' }])
  expect(results[0]).toContain('order ran')
  expect(results[1]).toContain("must have required property 'size'")
})

test('error state, guards and timeouts hold', async () => {
  const { results, failed } = await run([call('mcp__shop__broken'), call('odd_guarded'), call('odd_slow')])
  expect(results).toEqual(['sold out', 'the guard says no', 'timed out'].map((part) => expect.stringContaining(part)))
  expect(failed).toEqual([true, true, true])
})

test('an image reaches the model', async () => {
  const { last } = await run([call('mcp__shop__photo')])
  expect(last.raw).toContain('data:image/')
})

test('a tool can end the turn', async () => {
  const { requests, failed } = await run([call('odd_final'), 'never asked'])
  expect(requests).toHaveLength(1)
  expect(failed).toEqual([false])
})

test('cancelling stops the real tool', async () => {
  const session = await rig().open()
  const turn = session.say('wait for ever', [call('odd_endless')], { mayFail: true })
  await expect.poll(async () => (await session.events()).map(({ type }) => type)).toContain('tool/call')
  await session.cancel()
  expect((await turn).end).toBe('aborted')
})

test('safe calls stay parallel, and others do not become so', async () => {
  const { results } = await run([
    [call('odd_parallel', { n: 1 }), call('odd_parallel', { n: 2 })],
    [call('odd_serial', { n: 1 }), call('odd_serial', { n: 2 })],
  ])
  expect(results).toEqual(['2 running', '2 running', '1 running', '1 running'])
})

test('the approval prompt names the real tool and its arguments, and a rejection holds', async () => {
  const rejected = await run([call('odd_risky', { target: 'prod' })])
  expect(rejected.approvals).toMatchObject([
    { toolName: 'odd_risky', reason: 'this is risky\nodd_risky {"target":"prod"}' },
  ])
  expect(rejected.failed).toEqual([true])
  expect((await run([call('odd_risky')], { approve: true })).results).toEqual(['ran'])
})

test('the sandbox confines a deferred shell, and escalation shows the command', async () => {
  const write = { command: 'echo x > made', description: 'Make a file' }
  const escalated = call(SHELL, { ...write, sandbox_permissions: 'workspace-write', justification: 'needed' })
  const session = await rig().open()
  await session.command('/permission read-only')
  const denied = await session.say('try it', [call(SHELL, write)])
  expect(denied.results[0]).toContain('[sandbox:')
  expect(existsSync(join(rig().home.workspace, 'made'))).toBe(false)
  const { approvals } = await session.say('escalate', [escalated], { approve: true })
  expect(approvals[0].reason).toContain(write.command)
  expect(existsSync(join(rig().home.workspace, 'made'))).toBe(true)
})

test('the repeat-call reminder fires once for three equal calls', async () => {
  const { last } = await run([call('job_list'), call('job_list'), call('job_list')])
  expect(transcript(last).match(/You are repeating/g)).toHaveLength(1)
})

test("braces in a tool's description reach the model as typed", async () => {
  const { last } = await run([discover('odd_styled')])
  expect(lastResult(last)).toContain('style={{ color: 1 }}')
})
