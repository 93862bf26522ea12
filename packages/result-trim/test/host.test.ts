import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import {
  boot,
  cacheBreaks,
  catalogServer,
  countTokens,
  evaluate,
  openPage,
  prefixOf,
  probe,
  rebuildResults,
  type Rig,
  type Session,
  SHELL,
  transcript,
  writeFiles,
} from '@dsh-lean/testkit'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { code } from './support.ts'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='
const ISSUE = { id: 7, title: 'Cart total is wrong', labels: ['bug', 'cart'] }
const PRETTY = JSON.stringify(ISSUE, null, 2)
const tool = (name: string, result: Record<string, unknown>) => ({
  name,
  description: name,
  inputSchema: { type: 'object' as const },
  result,
})
const TOOLS = [
  tool('get_issue', { content: [{ type: 'text', text: PRETTY }], structuredContent: ISSUE }),
  tool('get_chart', {
    content: [
      { type: 'text', text: PRETTY },
      { type: 'image', data: PIXEL, mimeType: 'image/png' },
    ],
  }),
]
const tracker = catalogServer('tracker', TOOLS)

const [SMALL, LARGE] = [code(40), code(400)]
const read = (file_path = 'small.ts', range = {}) => ({ tool: 'read', args: { file_path, ...range } })
const shell = (command: string) => ({ tool: SHELL, args: { command, description: 'Run it' } })
const GREP = { tool: 'grep', args: { pattern: 'value1\\d ', path: 'small.ts' } }
const GET_ISSUE = { tool: 'mcp__tracker__get_issue' }
const numbered = (lines: string[], first = 1) => lines.map((line, index) => `${first + index}: ${line}`).join('\n')

let rig: Rig
beforeAll(async () => {
  const files = { 'small.ts': SMALL.join('\n'), 'large.ts': LARGE.join('\n'), 'data.json': PRETTY }
  rig = await boot({ plugins: ['max-compact', 'result-trim'], files, rows: [tracker.row, probe] })
})
afterAll(() => rig.stop())

const savings = ({ id }: Session) =>
  evaluate(rig, (ctx, sessionId) => ctx.get('leanResultTrim').trimmed(ctx.agents.get(sessionId)), id)

test('a file is edited with the text of a trimmed read, and read again by reference', async () => {
  writeFiles(rig.home.workspace, { 'edited.ts': SMALL.join('\r\n') })
  const session = await rig.open({ model: 'pro' })
  const edit = (request) => {
    const old_string = /^21 (.*\n)22 (.*)/m.exec(transcript(request)).slice(1).join('')
    return { tool: 'edit', args: { file_path: 'edited.ts', old_string, new_string: 'changed()' } }
  }
  const { results, last } = await session.say('Edit it', [
    read('edited.ts'),
    edit,
    read('edited.ts'),
    read('edited.ts'),
  ])
  const edited = SMALL.toSpliced(20, 2, 'changed()')

  expect(readFileSync(join(rig.home.workspace, 'edited.ts'), 'utf8')).toBe(edited.join('\r\n'))
  expect(results[1]).toBe('The file edited.ts has been updated successfully.')
  expect(results[2]).toContain('21 changed()\n[lines 22-39 unchanged: see lines 23-40 of read #1 above]')
  expect(results[3]).not.toContain('unchanged')
  expect(rebuildResults(last.messages)[2]).toContain(numbered(edited))
  expect(JSON.stringify(JSON.parse(last.raw).messages)).not.toContain('leanTrim')

  // The estimate for the read by reference is near what the tokenizer says.
  const saved = countTokens(rebuildResults(last.messages)[2]) - countTokens(results[2])
  const [, , { seq, savedTokens }] = await savings(session)
  expect(Math.abs(savedTokens / saved - 1)).toBeLessThan(0.3)
  expect((await session.events()).filter(({ type }) => type === 'tool/result')[2].seq).toBe(seq)
})

test("a read by reference still satisfies the host's rule to read before editing", async () => {
  const change = (last: string) => writeFiles(rig.home.workspace, { 'moved.ts': [...SMALL, last].join('\n') })
  const edit = { tool: 'edit', args: { file_path: 'moved.ts', old_string: 'theirs()', new_string: 'ours()' } }
  function changeThenEdit() {
    change('theirs()')
    return edit
  }
  change('first()')
  const { results } = await (await rig.open()).say('Edit', [read('moved.ts'), changeThenEdit, read('moved.ts'), edit])
  expect(results[1]).toContain('re-read the file')
  expect(results[2]).toContain('unchanged')
  expect(results[3]).toContain('updated successfully')
})

test.each(['flash', 'pro'] as const)(
  'on %s no trim breaks the cache, in plan mode or after an added tool',
  async (model) => {
    const session = await rig.open({ model })
    await session.say('Look', [read()])
    await session.command('/plan')
    tracker.offer([...TOOLS, tool(`added_${model}`, {})])
    await expect
      .poll(() => evaluate(rig, (ctx, name) => !!ctx.tools.get(name), `mcp__tracker__added_${model}`))
      .toBe(true)
    const { requests, results, first } = await session.say('Plan', [read(), GET_ISSUE, read('large.ts')])

    expect(first.added.length).toBe(model === 'flash' ? 1 : 0)
    expect(results[0]).toContain('[lines 1-40 unchanged: see read #1 above]')
    expect(cacheBreaks(requests)).toBe(0)
    const logged = (await session.events()).filter(({ type }) => type === 'tool/result')
    expect(logged.map((event) => event.surfaceOp)).toEqual(Array(4).fill('append'))
  },
)

test('searches, MCP results and shell output are trimmed; files, failures and spills are not', async () => {
  writeFiles(rig.home.workspace, {
    'package.json': JSON.stringify({ scripts: { test: 'node pass.js' } }),
    'pass.js': String.raw`console.log('\x1b[32mpassed\x1b[0m')`,
  })
  const { results } = await (
    await rig.open({ model: 'flash' })
  ).say('Use them', [
    [GREP, GET_ISSUE, { tool: 'mcp__tracker__get_chart' }],
    shell('npm test --silent --no-update-notifier'),
    shell('cat data.json'),
    read('missing.ts'),
    shell('cat large.ts'),
    shell('cat large.ts; cat large.ts; cat large.ts'),
  ])
  expect(results[0]).toContain(`small.ts\n10: ${SMALL[9]}\n11: `)
  expect(results[1]).toBe(JSON.stringify(ISSUE))
  expect(results[2]).toMatch(/^\{"id":7.*\}\n[^]*\[image\]$/)
  expect(results[3].trim()).toBe('passed')
  expect(results[4].trim()).toBe(PRETTY)
  expect(results[5]).toContain(join(rig.home.workspace, 'missing.ts'))
  expect(results[7]).toMatch(/\[\.\.\.\][^]*Full formatted result stored at/)
  expect(results[7]).not.toContain('unchanged')
})

test('calls of one step refer only backwards, and nothing refers to a cancelled call', async () => {
  const { results, last } = await (await rig.open()).say('At once', [[read(), read('large.ts'), read()]])
  expect(results.map((text) => text.includes('unchanged'))).toEqual([false, false, true])
  expect(rebuildResults(last.messages)[2]).toContain(numbered(SMALL))

  // The call is cancelled after it was trimmed, so the host logs an error in its place.
  const cancelled = await rig.open()
  await evaluate(rig, (ctx) => {
    async function cancelOnce(exec, _, next) {
      const decision = await next()
      stop()
      exec.agent.cancel({ kind: 'user' })
      return decision
    }
    const stop = ctx.on('tools/post-execute', cancelOnce, { prepend: true })
  })
  expect((await cancelled.say('Stop', [read()], { mayFail: true })).end).toBe('aborted')
  expect((await cancelled.say('Once more', [read()])).results[0]).toContain(SMALL[0])
})

test("a fork refers to what it inherited, and a subagent to nothing of its parent's", async () => {
  const session = await rig.open()
  const child = rig.model.on('Read for me', [read(), read()])
  const delegate = { tool: 'subagent', args: { description: 'Read', prompt: 'Read for me' } }
  await session.say('Delegate', [read(), delegate])
  await expect.poll(() => child.length).toBe(3)
  const results = child[2].messages.filter(({ role }) => role === 'tool')
  expect(results.map(({ text }) => text.includes('unchanged'))).toEqual([false, true])

  const inFork = await (await session.fork()).say('In the fork', [read()])
  expect(inFork.results[0]).toContain('see read #1 above')
  expect(rebuildResults(inFork.last.messages).at(-1)).toContain(numbered(SMALL))
})

test('lines that compaction takes from under a reference are given again, once, before the next request', async () => {
  const session = await rig.open()
  function overflow() {
    throw new Error('This request exceeds the maximum context length')
  }
  const script = [[read(), shell('cat small.ts')], [read(), shell('cat small.ts')], overflow, read('data.json')]
  const { requests } = await session.say('Fill the window', script)
  const [retry, next] = requests.slice(3)

  expect(transcript(retry)).toContain('compacted-summary')
  expect(transcript(retry).match(/unchanged: see/g)).toHaveLength(2)
  expect(rebuildResults(retry.messages).map((text) => text.trimEnd())).toEqual([
    expect.stringContaining(numbered(SMALL)),
    SMALL.join('\n'),
  ])
  expect(transcript(next).match(/have since been removed/g)).toHaveLength(1)
  expect(cacheBreaks([retry, next])).toBe(0)

  await session.command('/compact')
  expect((await session.say('After it', [read()])).results[0]).not.toContain('unchanged')
})

test('after pruning, a short result gets its lines back, and a new read refers to no pruned one', async () => {
  const session = await rig.open()
  await session.say('Read much', [
    read('large.ts'),
    read('large.ts', { offset: 201, limit: 20 }),
    read('large.ts', { limit: 300 }),
  ])
  await evaluate(
    rig,
    (ctx, id) => {
      const pruner = [...ctx.registry.values()].find(({ name }) => name === 'ToolResultPruner')
      return [...pruner.fibers][0].ctx.get('toolResultPruner').pruneSession(ctx.agents.get(id).session)
    },
    session.id,
  )
  const { first, results } = await session.say('Go on', [read('large.ts', { offset: 150, limit: 200 })])

  expect(transcript(first)).toContain('middle pruned')
  expect(rebuildResults(first.messages)[1]).toContain(numbered(LARGE.slice(200, 220), 201))
  expect(transcript(first)).toContain('The pruned lines of read #1 of large.ts are gone.')
  expect(transcript(first)).not.toContain(LARGE[250])
  expect(results[0]).not.toContain('unchanged')
  expect(await savings(session)).toHaveLength(4)
})

test('a program in Code Mode gets the true values', async () => {
  const program = `await tools.read({ file_path: 'small.ts' })
    const { lines } = await tools.read({ file_path: 'small.ts' })
    const issue = await tools.mcp__tracker__get_issue({})
    return JSON.stringify([lines.map(({ text }) => text), issue.content[0].text, issue.structuredContent])`
  const session = await rig.open({ agentPreset: 'ptc' })
  const { results } = await session.say('Run it', [{ tool: 'run_code', args: { code: program, description: 'Read' } }])
  expect(results[0]).toContain(JSON.stringify([SMALL, PRETTY, ISSUE]))
  expect(JSON.stringify(await session.events())).not.toContain('leanTrim')
})

test('a call through mc_call is trimmed once, and a manual not at all', async () => {
  const session = await rig.open()
  onTestFinished(() => session.command('/mc defaults').then(() => {}))
  await session.command('/mc on')
  await session.command('/mc lazy hide read')
  const through = ({ tool: name, args = {} }) => ({ tool: 'mc_call', args: { name, arguments: args } })
  const search = { tool: 'mc_discover', args: { query: GET_ISSUE.tool } }
  const { results, last } = await session.say('Lazily', [search, through(GET_ISSUE), through(read()), through(read())])

  expect(results[0]).toContain(GET_ISSUE.tool)
  expect(results[1]).toBe(JSON.stringify(ISSUE))
  expect(results[3]).toContain('see read #3 above')
  expect(rebuildResults(last.messages)[3]).toContain(numbered(SMALL))
  expect((await savings(session)).map((result) => result.tool)).toEqual([GET_ISSUE.tool, 'read', 'read'])
})

test('/trim off stops it without touching what was sent', async () => {
  const session = await rig.open()
  onTestFinished(() => session.command('/trim on').then(() => {}))
  expect(await session.command('/trim')).toBe('Trimming is on · nothing trimmed in this session')
  const before = await session.say('Read', [read()])
  await session.command('/trim off')
  const after = await session.say('Read again', [read()])
  expect(after.results[0]).toContain(numbered(SMALL))
  expect(cacheBreaks([...before.requests, ...after.requests])).toBe(0)
  expect(await session.command('/trim')).toMatch(/^Trimming is off · about \d+ tokens saved[^]*\nread +1 +\d+/)
})

test('each card shows the original, and the settings form takes effect', async () => {
  await using web = await openPage(rig, { viewport: { width: 1280, height: 1400 } })
  const { page } = web
  page.setDefaultTimeout(20_000)
  const glob = { tool: 'glob', args: { pattern: 'small.*' } }
  const seen = rig.model.on('Show me', [
    [read(), shell('cat small.ts')],
    [read(), shell('cat small.ts'), GREP, glob, GET_ISSUE],
  ])
  await web.send('Show me')
  // The host folds every call of a finished turn two levels deep, trimmed or not.
  await page.getByText(/^Completed in/).click()
  await page.getByRole('button', { name: /^Read .*(ran|searched)/i }).click()
  expect(transcript(seen.at(-1)).match(/unchanged: see/g)).toHaveLength(2)

  const originals = [
    [6, '"title": "Cart'],
    [5, 'small.ts'],
    [4, 'value11 ='],
    [3, 'value3 ='],
    [2, 'value3 ='],
  ] as const
  for (const [index, text] of originals) {
    const row = page.locator('[data-chat-call-id]').nth(index)
    await row.click({ position: { x: 8, y: 10 } })
    await expect.poll(() => row.innerText()).toContain(text)
    expect(await row.innerText()).not.toContain('unchanged')
  }
  await web.screenshot('trim-originals')
  await web.send('/trim')
  await expect.poll(() => web.card().innerText()).toMatch(/tokens saved in this session[^]*read\s+2/)
  await web.screenshot('trim-card', web.card())

  await web.openPlugin('Result Trim')
  await page.getByLabel(/references/).click()
  await page.getByLabel(/skipTools/).fill(' GREP ')
  await web.screenshot('trim-settings')
  await page.getByRole('button', { name: 'Save' }).click()
  await page.getByText(/^Saved\./).waitFor()
  onTestFinished(() => rig.host.api.rpc('dsh-lean/result-trim/reset-settings').then(() => {}))
  await expect.poll(() => rig.host.api.rpc('dsh-lean/result-trim/settings')).toMatchObject([{}, { value: false }, {}])
  const { results } = await (await rig.open()).say('Plainly', [read(), read(), GREP])
  expect(results[1]).toContain(`<content>\n1 ${SMALL[0]}`)
  expect(results[2]).toContain('Line 10: ')
  expect(web.errors).toEqual([])
})

test('a session resumes unchanged without the plugin, and goes on with it; it adds no fixed text', async () => {
  const session = await rig.open()
  const before = await session.say('Read', [read()])
  const saved = await savings(session)
  await rig.switchPlugin('result-trim', false)
  expect(rig.host.log()).not.toContain('[result-trim]')
  await rig.restart()

  const without = await session.say('Without it', [read()])
  expect(without.results[0]).toContain(numbered(SMALL))
  const stock = (await (await rig.open()).say('Read')).first
  expect([prefixOf(before.first), before.first.messages.length]).toEqual([prefixOf(stock), stock.messages.length])

  await rig.switchPlugin('result-trim', true)
  await expect.poll(() => savings(session)).toEqual(saved)
  const again = await session.say('With it', [read()])
  expect(again.results[0]).toContain('see read #1 above')
  expect(cacheBreaks([...before.requests, ...without.requests, ...again.requests])).toBe(0)
  expect(rig.host.complaints()).toEqual([])
})
