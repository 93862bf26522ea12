import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { toPlainText } from '../../core/src/report.ts'
import { addUp, billOf } from '../src/bill/bill.ts'
import { entriesOf, JOURNAL } from '../src/bill/journal.ts'
import { billReport, billWarnings, pricesOf } from '../src/commands/bill.ts'
import { Config } from '../src/config.ts'

const PRO = 'deepseek-v4-pro'
const words = (count: number) => [{ type: 'text', text: 'word '.repeat(count) }]
const usageOf = (hit: number, miss: number) => ({ cacheReadTokens: hit, inputTokens: miss, outputTokens: 10 })
const header = (model: string, reasoningEffort = 'high') => ({
  type: 'request/header',
  data: { header: { config: { model, reasoningEffort } } },
})
const reply = (hit?: number, miss = 0) => ({
  type: 'assistant/message',
  data: { message: { content: words(5) }, usage: hit === undefined ? undefined : usageOf(hit, miss) },
})
const user = (surfaceOp: unknown = 'append') => ({
  type: 'user/message',
  surfaceOp,
  data: { source: { kind: 'user' }, content: words(20) },
})
const reading = (size: number, json = '{"file_path":"a.ts"}') => [
  { type: 'tool/call', data: { callId: 'id', name: 'read', arguments: json } },
  { type: 'tool/result', data: { message: { source: { callId: 'id' }, content: words(size) } } },
]

const journalOf = (events) =>
  events.reduce((journal, event, seq) => JOURNAL.onEvent(journal, { seq, time: seq, ...event }), JOURNAL.initial)

function meter(events, row = {}, start = 0) {
  const tariff = Config.schema.parse(row)
  const baseline = { toolTokens: 6000, textTokens: 1000, textDigest: 'none', textSpared: 0 }
  const log = { entries: entriesOf(journalOf(events)), start, trimmed: new Map() }
  const bill = billOf(log, [], { pricesOf: pricesOf(tariff), sectionOf: () => undefined, baseline })
  const read = { ...bill, subagents: 0, unread: 0 }
  const { title, blocks } = billReport(read, tariff)
  return { ...bill, blocks, text: toPlainText({ title, blocks: [...billWarnings(read), ...blocks] }) }
}

test("prices are DeepSeek's with their date, or the row's; a model that has none gets tokens only", () => {
  const on = (model: string, row = {}) => meter([header(model), user(), reply(1e6, 1e6)], row).text
  expect(on(PRO)).toMatch(/^This session: \$0\.682 for 1 request\n[^]*prices of 20\d\d-/)
  expect(on('constructor')).toMatch(/^This session: 2M tokens[^$]*No prices are set for constructor[^$]*$/)
  expect(on('mine', { prices: { mine: { hit: 1, miss: 2, output: 0 } }, currency: 'CNY' })).toContain('CNY 3.00 for')
  expect(on(PRO, { currency: '¥' })).toContain('No prices are set')
  expect(meter([header(PRO), user(), reply(0, 1e6), header('mine'), reply(0, 1e6)]).text).toContain('at least $0.660')
})

test('a failed attempt with usage is billed, and a reply with none is named', () => {
  const attempt = { type: 'assistant/attempt', data: { stream: [{ chunk: { usage: usageOf(0, 700) } }] } }
  const { lines, text } = meter([header(PRO), user(), attempt, reply()])
  expect(lines[0].tokens).toEqual({ hit: 0, miss: 700, output: 10 })
  expect(text).toContain('leaves out 1 reply')
})

test('a part of a cache block is no break, and neither is a provider that has no cache', () => {
  expect(meter([header(PRO), user(), reply(0, 5000), user(), reply(4864, 200)]).breaks).toEqual([])
  expect(meter([header('local'), user(), reply(0, 5000), user(), reply(0, 5100)]).breaks).toEqual([])
})

test("a break can come of the reasoning effort, or of another plugin's rewrite of the history", () => {
  const rewrite = user({ op: 'replace', startSeq: 1, endSeq: 1 })
  const events = [header(PRO), user(), reply(0, 5000), header(PRO, 'max'), reply(0, 5010), rewrite, reply(0, 5020)]
  expect(meter(events).breaks.map(({ cause }) => cause.kind)).toEqual(['effort', 'rewrite'])
})

test('a result costs a miss and then hits, until compaction drops it', () => {
  const compact = [{ type: 'compaction/prune' }, user({ op: 'replace', startSeq: 1, endSeq: 6 })]
  const steps = [reply(0, 100), ...reading(1000, '{"file_path'), reply(100, 1030), reply(1130, 5)]
  const { results, contexts } = meter([header(PRO), user(), ...steps, ...compact, reply(0, 20)])
  expect(results).toMatchObject([{ tool: 'read', target: '', tokens: 1030, sends: 2 }])
  expect(results[0].cost * 1e6).toBeCloseTo(1030 * (0.66 + 0.022))
  expect(contexts.map((sizes) => sizes['tool:read'] > 0)).toEqual([false, true, true, false])
})

test('with nothing on nothing is saved, a fork and its parent make the whole, and each column is its usage', () => {
  const step = fc.record({ hit: fc.nat(9000), miss: fc.nat(9000), size: fc.nat(50) })
  return fc.assert(
    fc.property(fc.array(step, { minLength: 1, maxLength: 80, size: 'max' }), fc.nat(), (steps, at) => {
      const events = [
        header(PRO),
        user(),
        ...steps.flatMap(({ hit, miss, size }) => [reply(hit, miss), ...reading(size)]),
      ]
      const [whole, cut] = [meter(events), at % events.length]
      expect(whole.lines[0].stock).toEqual(whole.lines[0].tokens)
      const halves = [...meter(events.slice(0, cut)).lines, ...meter(events, {}, cut).lines]
      expect(addUp(halves.map(({ tokens }) => tokens))).toEqual(whole.lines[0].tokens)
      const heights = whole.contexts.map((sizes) => Math.round(Object.values(sizes).reduce((a, b) => a + b)))
      expect(heights).toEqual(steps.map(({ hit, miss }) => hit + miss))
    }),
    { numRuns: 30 },
  )
})

test('after 10,000 events the state is plain JSON in pages, and the card and its text are small', () => {
  const steps = Array.from({ length: 3333 }, (_, step) => [
    reply(step % 50 && 990 + 10 * step, step % 50 ? 10 : 1000 + 10 * step),
    ...reading(5),
  ])
  const events = [header(PRO), user(), ...steps.flat()]
  const journal = journalOf(events)
  expect(JSON.parse(JSON.stringify(journal))).toStrictEqual(journal)
  expect(journal.open.length + journal.pages.length).toBeLessThan(200)
  const { blocks, text, breaks } = meter(events)
  const { columns } = blocks.find((block) => block.kind === 'stacks')
  expect(columns.length).toBeLessThanOrEqual(100)
  expect(columns.flatMap(({ marks = [] }) => marks)).toHaveLength(66)
  expect(breaks).toHaveLength(66)
  expect(text.length).toBeLessThan(900)
})
