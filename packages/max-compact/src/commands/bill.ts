// The bill, as the top of the status card.
import {
  type Block,
  type ByTokenKind,
  costOf,
  DEEPSEEK_PRICES,
  joinText,
  muted,
  PRICES_DATE,
  type Report,
  type Text,
  warning,
} from '@dsh-lean/core/internal'
import { addUp, type Line, type PricedBreak, type PricedResult, totalOf } from '../bill/bill.ts'
import { type Cause, inputOf } from '../bill/breaks.ts'
import type { Part } from '../bill/journal.ts'
import type { Reading } from '../bill/meter.ts'
import type { Sizes } from '../bill/replay.ts'
import { type Config, DOLLAR } from '../config.ts'
import { messages } from '../locales/index.ts'

type Tariff = Pick<Config, 'prices' | 'currency'>
type Of<Kind> = Extract<Block, { kind: Kind }>
type Row = Of<'lists'>['lists'][number]['rows'][number]

const MAX_COLUMNS = 100
const MAX_TOOL_SERIES = 3
const MAX_BREAKS = 200
const MAX_RESULTS = 4
const MAX_NAMES = 2

/** The defaults are in dollars, so they do not apply in another currency. */
export function pricesOf({ prices, currency }: Tariff): (model: string) => ByTokenKind | undefined {
  const known = new Map(Object.entries({ ...(currency === DOLLAR && DEEPSEEK_PRICES), ...prices }))
  return (model) => known.get(model)
}

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })

function money(amount: number, { currency }: Tariff): string {
  const digits = amount >= 1 || amount === 0 ? 2 : amount >= 0.1 ? 3 : 4
  const figure = Math.max(amount, amount && 0.0001).toFixed(digits)
  return `${amount > 0 && amount < 0.00005 ? '<' : ''}${currency}${/\p{L}$/u.test(currency) ? ' ' : ''}${figure}`
}

/** Money where the model has prices, and tokens where it has none. */
function amount(cost: number | undefined, tokens: number, tariff: Tariff): Text {
  return cost === undefined ? messages.tokenCount(compact.format(tokens)) : money(cost, tariff)
}

export function billReport(bill: Reading, tariff: Tariff): Required<Report> {
  const { lines } = bill
  const tokens = addUp(lines.map((line) => line.tokens))
  const cost = lines.some((line) => line.cost) ? addUp(lines.flatMap((line) => line.cost ?? [])) : undefined
  const requests = lines.reduce((sum, line) => sum + line.requests, 0)
  const total = amount(cost && totalOf(cost), totalOf(tokens), tariff)
  const hitRate = Math.floor((100 * tokens.hit) / (inputOf(tokens) || 1))
  const figure = (kind: keyof ByTokenKind, label: Text): Of<'figures'>['figures'][number] => [
    label,
    amount(cost?.[kind], tokens[kind], tariff),
    cost ? messages.tokenCount(compact.format(tokens[kind])) : '',
  ]
  const figures = [
    figure('hit', messages.hits(hitRate)),
    figure('miss', messages.misses),
    figure('output', messages.output),
    saving(lines, tariff),
  ]
  const isPartial = cost !== undefined && lines.some((line) => !line.cost)
  return {
    title: (isPartial ? messages.billedInPart : messages.billed)(total, requests),
    blocks: [
      { kind: 'figures', figures },
      ...(bill.contexts.length > 0 ? [chart(bill, tariff)] : []),
      { kind: 'lists', lists: lists(bill, tariff).filter(({ rows }) => rows.length > 0) },
      muted(sources(lines, tariff)),
    ],
  }
}

/** What the bill leaves out. */
export function billWarnings({ unmetered, unread }: Reading): Block[] {
  return [
    ...(unmetered > 0 ? [warning(messages.unmetered(unmetered))] : []),
    ...(unread > 0 ? [warning(messages.unreadSubagents(unread))] : []),
  ]
}

function saving(lines: Line[], tariff: Tariff): Of<'figures'>['figures'][number] {
  const isPriced = lines.some((line) => line.cost)
  const pricesFor = pricesOf(tariff)
  const sum = (side: 'tokens' | 'stock') =>
    lines.reduce((all, line) => {
      const prices = pricesFor(line.model)
      return all + (prices ? costOf(line[side], prices) : isPriced ? 0 : totalOf(line[side]))
    }, 0)
  const [paid, stock] = [sum('tokens'), sum('stock')]
  if (paid === stock) return [messages.saved, messages.nothing, '']
  const gap = Math.abs(stock - paid)
  const [value, percent] = [amount(isPriced ? gap : undefined, gap, tariff), Math.round((100 * gap) / (stock || 1))]
  return paid < stock
    ? [messages.saved, value, messages.ofTheWhole(percent)]
    : [messages.overspent, value, messages.overStock(percent)]
}

function chart({ contexts, breaks }: Reading, tariff: Tariff): Block {
  // In a long session a column stands for several steps, and shows the last of them.
  const span = Math.ceil(contexts.length / MAX_COLUMNS)
  const ends = Array.from({ length: Math.ceil(contexts.length / span) }, (_, column) =>
    Math.min((column + 1) * span, contexts.length),
  )
  const shown = ends.map((step) => contexts[step - 1] ?? {})
  const series = seriesOf(shown)
  const marks = Map.groupBy(breaks, ({ step }) => step && Math.ceil(step / span) - 1)
  const mark = ({ step = 0, cause, cost, tokens }: PricedBreak) =>
    messages.breakMark(step, describe(cause), amount(cost, tokens, tariff))
  return {
    kind: 'stacks',
    title: messages.contextByStep,
    series: series.map(({ label }) => label),
    markLabel: messages.cacheBreak,
    columns: shown.map((sizes, column) => ({
      label: messages.step(ends[column] ?? 0),
      sizes: series.map(({ parts }) => Math.round(parts.reduce((sum, part) => sum + (sizes[part] ?? 0), 0))),
      marks: marks.get(column)?.slice(0, MAX_RESULTS).map(mark),
    })),
  }
}

/** The same number of series in the same order for every session, so that each keeps its colour. */
function seriesOf(contexts: Sizes[]): { label: Text; parts: Part[] }[] {
  const weight = (part: Part) => contexts.reduce((sum, sizes) => sum + (sizes[part] ?? 0), 0)
  const tools = [...new Set(contexts.flatMap((sizes) => Object.keys(sizes) as Part[]))]
    .filter((part) => part.startsWith('tool:'))
    .sort((a, b) => weight(b) - weight(a))
  const largest = Array.from({ length: MAX_TOOL_SERIES }, (_, rank) => tools.slice(rank, rank + 1))
  return [
    { label: messages.fixedText, parts: ['fixed'] },
    { label: messages.instructionsPart, parts: ['instructions'] },
    { label: messages.messagesPart, parts: ['messages'] },
    ...largest.map((parts) => ({ label: parts.join().slice('tool:'.length), parts })),
    { label: messages.otherTools, parts: tools.slice(MAX_TOOL_SERIES) },
    { label: messages.reasoning, parts: ['reasoning'] },
    { label: messages.replies, parts: ['replies'] },
  ]
}

function lists({ lines, breaks, results, subagents }: Reading, tariff: Tariff): Of<'lists'>['lists'] {
  const where = (step?: number) => (step === undefined ? messages.inSubagent : messages.step(step))
  const breakRow = ({ step, cause, cost, tokens }: PricedBreak): Row => [
    where(step),
    describe(cause),
    amount(cost, tokens, tariff),
  ]
  const resultRow = ({ tool, target, tokens, sends, cost }: PricedResult): Row => [
    `${compact.format(tokens)} × ${sends}`,
    `${tool} ${target}`.trim(),
    amount(cost, tokens * sends, tariff),
  ]
  const payers = {
    session: messages.thisAgent,
    subagents: messages.subagents(subagents),
    compaction: messages.summaries,
  }
  const lineRow = ({ payer, model, tokens, cost }: Line): Row => [
    payers[payer],
    model,
    amount(cost && totalOf(cost), totalOf(tokens), tariff),
  ]
  const priced = breaks.flatMap(({ cost }) => cost ?? [])
  const lost = amount(
    priced.length > 0 ? priced.reduce((sum, cost) => sum + cost) : undefined,
    breaks.reduce((sum, { tokens }) => sum + tokens, 0),
    tariff,
  )
  const costliest = breaks.toSorted((a, b) => (b.cost ?? 0) - (a.cost ?? 0) || b.tokens - a.tokens)
  return [
    { title: messages.cacheBreaks(breaks.length, lost), rows: costliest.slice(0, MAX_BREAKS).map(breakRow) },
    { title: messages.byModel, rows: lines.length > 1 ? lines.map(lineRow) : [] },
    { title: messages.costliestResults, rows: results.slice(0, MAX_RESULTS).map(resultRow) },
  ]
}

function describe(cause: Cause): Text {
  switch (cause.kind) {
    case 'model':
      return messages.causeModel(cause.model)
    case 'setting':
      return messages.causeSetting(cause.command ?? '/mc')
    case 'tools':
      return messages.causeTools(few(cause.names))
    case 'sections':
      return cause.names.length > 0 ? messages.causeSections(few(cause.names)) : messages.causeSystemText
    case 'idle':
      return cause.minutes < 120
        ? messages.causeIdle(cause.minutes)
        : messages.causeIdleHours(Math.floor(cause.minutes / 60))
    default:
      return PLAIN_CAUSES[cause.kind]
  }
}

const PLAIN_CAUSES = {
  planMode: messages.causePlanMode,
  compaction: messages.causeCompaction,
  rewrite: messages.causeRewrite,
  effort: messages.causeEffort,
  unknown: messages.causeUnknown,
}

function few(names: string[]): string {
  return names.slice(0, MAX_NAMES).join(', ') + (names.length > MAX_NAMES ? ` +${names.length - MAX_NAMES}` : '')
}

/** Whose prices these are. */
function sources(lines: Line[], { prices }: Tariff): Text {
  const models = Object.groupBy(lines, ({ model, cost }) =>
    Object.hasOwn(prices, model) ? 'configured' : cost ? 'default' : 'unpriced',
  )
  const named = (some: Line[]) => few([...new Set(some.map(({ model }) => model))])
  const sentences = [
    models.default && messages.defaultPrices(PRICES_DATE),
    models.configured && messages.configuredPrices(named(models.configured)),
    models.unpriced && messages.noPrices(named(models.unpriced)),
  ]
  return joinText(
    sentences.flatMap((sentence) => sentence ?? []),
    ' ',
  )
}
