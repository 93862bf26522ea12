import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import {
  cacheBreaks,
  catalogServer,
  currentSystem,
  lastResult,
  openPage,
  prefixOf,
  SHELL,
  toolNames,
  transcript,
  writeFiles,
} from '@dsh-lean/testkit'
import { afterEach, describe, expect, test } from 'vitest'
import { call, discover, ON, RESIDENT, schemaOf, sharedRig, toolIn } from './support.ts'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=='
const open = { type: 'object' } as const
const ORDER = 'mcp__shop__order'
const order = {
  ...open,
  properties: { size: { enum: ['S', 'M'] }, limit: { type: 'number' }, note: { type: 'string' } },
  required: ['size'],
}
const shop = catalogServer('shop', [
  { name: 'order', description: 'Order an item', inputSchema: order },
  {
    name: 'broken',
    description: 'Fails',
    inputSchema: open,
    result: { isError: true, content: [{ type: 'text', text: 'sold out' }] },
  },
])
const late = catalogServer('late', [])
const wordy = {
  ...shop.row,
  id: 'mcp-wordy',
  config: {
    ...shop.row.config,
    serverName: 'wordy',
    args: [fileURLToPath(new URL('fixtures/wordy-server.ts', import.meta.url))],
  },
}
const rig = sharedRig(ON, {
  rows: [
    shop.row,
    late.row,
    wordy,
    { id: 'odd-tools', name: new URL('fixtures/odd-tools.ts', import.meta.url) },
    { id: 'auto-review', name: '@deepseek-ai/dsh-experimental-auto-review' },
  ],
})

let turns = 0
async function run(script, { model = 'pro', commands = [], ...options } = {}) {
  const session = await rig().open({ model })
  for (const line of commands) await session.command(line)
  const turn = await session.say(`turn ${++turns}`, script, options)
  const events = await session.events()
  const dataOf = (type) => events.filter((event) => event.type === type).map(({ data }) => data)
  return { ...turn, session, dataOf, failed: dataOf('tool/result').map(({ message }) => message.isError === true) }
}
const times = (text, part) => text.split(part).length - 1

let anySession
afterEach(async () => (anySession ??= await rig().open()).command('/mc defaults'))

describe.each(['flash', 'pro'] as const)('on %s', (model) => {
  test('a found tool has its schema and guidance sent once, and no search or call misses the cache', async () => {
    const script = [
      discover('list my background jobs'),
      { tool: 'job_list' },
      discover('job_list'),
      call('job_list'),
      call(ORDER, { size: 'S' }),
    ]
    const { first, last, requests, results } = await run(script, { model })
    expect(toolNames(first)).toEqual(RESIDENT)
    expect(first.system).not.toMatch(/background job|create_goal/)
    expect(cacheBreaks(requests)).toBe(0)
    expect(currentSystem(last)).toBe(first.system)
    expect([schemaOf('job_list'), 'Track every background job'].map((part) => times(transcript(last), part))).toEqual([
      1, 1,
    ])
    expect(toolNames(last).includes('job_list')).toBe(model === 'flash')
    expect(results[0].includes('mc_call')).toBe(model === 'pro')
    expect(results.slice(3)).toEqual([results[1], 'order ran with {"size":"S"}'])
  })

  test("a plan is logged under its tool's own name, and that tool's manual is sent once", async () => {
    const script = [discover('exit_plan_mode'), call('exit_plan_mode', { plan: '# Plan\n\nDo it.' })]
    const { first, last, results, dataOf } = await run(script, { model, commands: ['/plan'] })
    expect(transcript(first)).toContain(schemaOf('exit_plan_mode'))
    expect(times(transcript(last), schemaOf('exit_plan_mode'))).toBe(1)
    expect(transcript(last)).not.toContain(schemaOf('todo_write'))
    expect(dataOf('tool/call')[1]).toMatchObject({ name: 'exit_plan_mode', arguments: '{"plan":"# Plan\\n\\nDo it."}' })
    expect(results[1]).toMatch(/approved/i)
  })

  test("the host's Auto review passes a call, and status says what it costs", async () => {
    const { results, session } = await run([call(ORDER, { size: 'M' })], { model, commands: ['/permission auto'] })
    expect(results).toEqual(['order ran with {"size":"M"}'])
    expect(await session.command('/mc')).toContain('Auto review needs every tool')
  })

  test('a workflow first runs once its rule about consent has been read', async () => {
    const child = rig().model.on('count them', [{ tool: 'structured_output', args: { n: 3 } }])
    const schema = { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] }
    const script = `return (await agent('count them', { schema: ${JSON.stringify(schema)} })).n * 14`
    const workflow = call('workflow', { meta: { name: 'count', description: 'Count' }, script })
    const { results, requests } = await run([workflow, workflow], { model })
    expect(results[0]).toMatch(/was not run[^]*ONLY when the user explicitly asks/)
    expect(transcript(requests[1])).toContain(schemaOf('workflow'))
    expect(results[1]).toContain('42')
    expect(toolNames(child[0])).toContain('structured_output')
    expect(cacheBreaks(requests)).toBe(0)
  })
})

describe('a call through mc_call', () => {
  test('is logged, approved and answered exactly as the direct call is on the stock host', async () => {
    const escalate = { sandbox_permissions: 'danger-full-access', justification: 'needed' }
    const calls = [
      ['write', { file_path: 'long.txt', content: 'line\n'.repeat(60), ...escalate }],
      [SHELL, { description: 'Fail', command: 'exit 3' }],
      [SHELL, { description: 'Make', command: 'echo x > made', ...escalate }],
      ['mcp__shop__broken', {}],
      ['odd_guarded', {}],
      ['odd_risky', { target: 'prod' }],
      ['odd_slow', {}],
      ['todo_write', { todos: [{ content: 'Ship', status: 'pending' }] }],
    ]
    const seen = ({ results, failed, approvals, dataOf }) => ({
      results,
      failed,
      approvals: approvals.map(({ toolName, reason, displayReason }) => ({ toolName, reason, displayReason })),
      calls: dataOf('tool/call').map(({ name, arguments: json }) => [name, json]),
      cards: dataOf('tool/result').map(({ meta, error }) => [meta, error]),
    })
    const lazy = await run(
      calls.map(([name, args]) => call(name, args)),
      { commands: [`/mc lazy hide write ${SHELL}`] },
    )
    const stock = await run(
      calls.map(([tool, args]) => ({ tool, args })),
      { commands: ['/mc off'] },
    )
    expect(toolNames(lazy.last)).not.toContain('write')
    expect(seen(lazy)).toEqual(seen(stock))
    expect(lazy.approvals).toHaveLength(3)
    expect(existsSync(join(rig().home.workspace, 'made'))).toBe(false)
  })

  test('looks in the chat as the direct call does', async () => {
    await using web = await openPage(rig())
    const chatOf = async (name, wrap) => {
      writeFiles(rig().home.workspace, { 'dot.png': Buffer.from(PIXEL, 'base64'), 'report.txt': 'old\n' })
      rig().model.on('Show me', [
        wrap('todo_write', { todos: [{ content: 'Ship it', status: 'in_progress' }] }),
        wrap('read_image', { file_path: 'dot.png' }),
        wrap('read', { file_path: 'report.txt' }),
        wrap('write', { file_path: 'report.txt', content: 'new\n' }),
        wrap(SHELL, { description: 'Fail', command: 'exit 3' }),
        wrap('schedule_create', { title: 'Stretch', prompt: 'Stretch', every_seconds: 86_400 }),
        wrap('present', { files: [{ path: 'report.txt' }] }),
        `Shown ${name}.`,
      ])
      await web.page
        .getByRole('button', { name: /^New Session$/i })
        .first()
        .click()
      await web.send('Show me')
      await web.page.getByText(`Shown ${name}.`).waitFor()
      await web.screenshot(`mc-calls-${name}`)
      const rows = web.page.locator('[data-chat-call-id]')
      await expect.poll(() => rows.count()).toBe(7)
      return (await rows.allTextContents()).map((text) => text.replace(/\d+/g, '0'))
    }
    const session = await rig().open({ model: 'flash' })
    await session.command(`/mc lazy hide write ${SHELL}`)
    const lazy = await chatOf('lazy', call)
    await session.command('/mc off')
    expect(lazy).toEqual(await chatOf('stock', (tool, args) => ({ tool, args })))
    expect(web.errors).toEqual([])
  })

  test('is checked only until the model has seen the schema, even across compaction', async () => {
    const loose = call(ORDER, { size: 'S', limit: '5', note: null })
    const { results, session } = await run([loose, loose, call(ORDER, { size: 'XL' })])
    expect(results[0]).toContain(`limit must be number; note must be string\nRun with mc_call:\n${schemaOf(ORDER)}`)
    expect(results.slice(1)).toEqual([expect.stringContaining('"limit":"5"'), 'order ran with {"size":"XL"}'])

    await session.command('/compact')
    const after = await session.say('again', [loose, { tool: ORDER }])
    expect(after.results).toEqual([
      results[1],
      expect.stringMatching(/required property 'size'[^]*\{"name":"mcp__shop__order"/),
    ])
  })

  test('takes arguments as JSON text, and explains a wrong name or shape', async () => {
    const stray = { tool: 'mc_call', args: { name: ORDER, size: 'S' } }
    const { results, failed } = await run([
      call(ORDER, '{"size":"M"}'),
      call('order'),
      stray,
      call('mc_call'),
      { tool: 'mc_call' },
    ])
    const expected = [
      'order ran',
      `Did you mean: ${ORDER}`,
      'put size inside "arguments"',
      'no tool "mc_call"',
      'expected {"name"',
    ]
    expect(results).toEqual(expected.map((part) => expect.stringContaining(part)))
    expect(failed).toEqual([false, true, true, true, true])
  })

  test('stays parallel or serial, and can end the turn', async () => {
    const pair = (name) => [call(name, { n: 1 }), call(name, { n: 2 })]
    const { results, requests } = await run([
      pair('odd_parallel'),
      pair('odd_serial'),
      call('odd_final'),
      'never asked',
    ])
    expect(results).toEqual(['met', 'met', '1 running', '1 running'])
    expect(requests).toHaveLength(3)
  })

  test('brings an image to the model', async () => {
    writeFiles(rig().home.workspace, { 'pixel.png': Buffer.from(PIXEL, 'base64') })
    const session = await rig().open({ model: 'flash' })
    const { results } = await session.say('Look', [call('read_image', { file_path: 'pixel.png' })])
    expect(results[0]).toContain('[image]')
  })

  test("counts once toward the host's reminder about repeated calls", async () => {
    const { requests } = await run([call('job_list'), call('job_list'), call('job_list')])
    expect(requests.map((request) => transcript(request).split('You are repeating').length - 1)).toEqual([0, 0, 0, 1])
  })

  test('can be cancelled', async () => {
    const session = await rig().open()
    const turn = session.say('wait for ever', [call('odd_endless')], { mayFail: true })
    await expect.poll(async () => (await session.events()).map(({ type }) => type)).toContain('tool/call')
    await session.cancel()
    expect((await turn).end).toBe('aborted')
  })

  test('also runs, under its guards, when it does not come from a reply', async () => {
    const relay = (name) => call('odd_relay', { name })
    const { results } = await run([relay('odd_styled'), relay('odd_guarded')])
    expect(results).toEqual(['ran: ran', 'failed: Error: the guard says no'])
  })
})

describe('what the model is told', () => {
  test("a server's instructions come with its tool, searched for or not", async () => {
    for (const step of [discover('ledger'), call('mcp__wordy__ledger')]) {
      const { first, last } = await run([step, call('mcp__wordy__ledger')])
      expect(
        [first.system + transcript(first), last.system + transcript(last)].map((text) =>
          times(text, 'ids in capitals'),
        ),
      ).toEqual([0, 1])
    }
  })

  test("another plugin's variable sees the tools that it would see without us", async () => {
    const counted = async (commands) => /I count \d+ tools/.exec((await run([], { commands })).first.system)[0]
    expect(await counted([])).toBe(await counted(['/mc off']))
  })

  test('a subagent gets the schema of send_message, and not of a tool that it must not call', async () => {
    const child = rig().model.on('child task', [call('job_list'), 'child answer'])
    await run([call('subagent', { description: 'Help', prompt: 'child task' })])
    await expect.poll(() => child.length).toBe(2)
    expect(toolNames(child[0])).toEqual(RESIDENT)
    expect(transcript(child[0])).toContain(schemaOf('send_message'))
    expect(transcript(child[0])).not.toContain(schemaOf('subagent_fork'))
    expect(lastResult(child[1])).toContain('no background jobs')
  })

  test("a background job's notice comes with the schema of the tool that it names", async () => {
    const { promise: told, resolve } = Promise.withResolvers()
    const job = { tool: SHELL, args: { description: 'Echo', command: 'echo "from the job"', run_in_background: true } }
    const watch = (request) => (transcript(request).includes(schemaOf('job_output')) && resolve(request), 'waiting')
    const { first } = await run([job, watch, watch])
    expect(transcript(first)).not.toContain(schemaOf('job_output'))
    expect(cacheBreaks([first, await told])).toBe(0)
  })

  test('a goal round comes with the tools that complete it', async () => {
    const { promise: round, resolve } = Promise.withResolvers()
    let goal
    await run([
      call('create_goal', { objective: 'Finish', max_goal_rounds: 2 }),
      (request) => ((goal = JSON.parse(lastResult(request)).goal), 'started'),
      () => call('update_goal', { goal_id: goal.id, revision: goal.revision, action: 'complete' }),
      (request) => (resolve(request), 'complete'),
    ])
    expect(transcript(await round)).toContain(schemaOf('update_goal'))
    expect(lastResult(await round)).toContain('"complete"')
  })

  test('a schema is sent again after a release, a reset or compaction', async () => {
    const { session } = await run([discover(ORDER)])
    const search = async () => (await session.say(`search ${++turns}`, [discover(ORDER)])).results[0]
    expect(await search()).toMatch(/^Schema given earlier/)
    expect(await session.command('/mc lazy list')).toMatch(/mcp__shop__order +activated/)
    expect(await session.refusal('/mc lazy release workflow')).toContain('No activated tool')
    for (const line of ['/mc lazy release mcp__shop__*', '/mc lazy reset', '/compact']) {
      await session.command(line)
      expect(await search()).toContain(schemaOf(ORDER))
    }
  })

  test('the mode follows a model switch, and native mode sends a schema once', async () => {
    const { session } = await run([discover('job_kill')], { model: 'flash' })
    await session.use('pro')
    const onPro = await session.say('on Pro', [discover(ORDER)])
    expect(toolNames(onPro.last)).toEqual([...RESIDENT, 'job_kill'].sort())
    expect(onPro.results[0]).toContain(schemaOf(ORDER))
    await session.use('flash')
    expect(toolNames((await session.say('on Flash', [discover('get_goal')])).last)).toContain('get_goal')

    const native = await run([discover(ORDER)], { commands: ['/mc lazy mode native'] })
    expect(toolNames(native.last)).toContain(ORDER)
    expect(transcript(native.last)).not.toMatch(/mc_call|"description"/)
    expect(
      toolNames((await run([discover(ORDER)], { model: 'flash', commands: ['/mc lazy mode stable'] })).last),
    ).toEqual(RESIDENT)
  })

  test('a late server is announced once, and the prefix holds through a restart and a fork', async () => {
    const before = await run([discover('job_list'), call(ORDER)], { model: 'flash' })
    const { session } = before
    late.offer([{ name: 'translate', description: 'Translate a text', inputSchema: open }])
    await expect.poll(() => session.command('/mc lazy list')).toContain('mcp__late__translate')
    const after = await session.say('after', [discover('translate'), call('mcp__late__translate')])
    expect(after.results[1]).toContain('translate ran')

    await rig().restart()
    const resumed = await session.say('resumed')
    const forked = await (await session.fork()).say('forked')
    expect(cacheBreaks([...before.requests, ...after.requests, resumed.first, forked.first])).toBe(0)
    expect(transcript(forked.first).match(/now available.*mcp__late__\*/g)).toHaveLength(1)
    const fresh = (await run([], { model: 'flash' })).first
    expect(toolIn(fresh, 'mc_discover').description).toContain('mcp__late__*')
    expect(prefixOf(fresh)).not.toBe(prefixOf(forked.first))
    expect(rig().host.complaints()).toEqual([])
  })
})
