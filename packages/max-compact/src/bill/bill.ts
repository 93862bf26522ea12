// A session and its subagents, priced.
import { type ByTokenKind, costOf } from '@dsh-lean/core/internal'
import { type Break, findBreaks, inputOf, type SectionOf } from './breaks.ts'
import type { Entry } from './journal.ts'
import { replay, type Result, type Sizes, type Step, sumOf } from './replay.ts'
import { type Baseline, stockUsage } from './stock.ts'

export interface SessionLog {
  entries: readonly Entry[]
  /** The `seq` of its first own event. What a fork inherited was billed to its parent. */
  start: number
  /** The tokens that result-trim took out of a result, by its `seq`. */
  trimmed: ReadonlyMap<number, number>
}

export interface Terms {
  pricesOf(model: string): ByTokenKind | undefined
  sectionOf: SectionOf
  baseline: Baseline
}

/** Requests of one kind to one model. Here and below, `cost` is absent where the model has no prices. */
export interface Line {
  payer: 'session' | 'subagents' | 'compaction'
  model: string
  requests: number
  tokens: ByTokenKind
  cost?: ByTokenKind
  /** An estimate of the stock host's tokens for the same replies. */
  stock: ByTokenKind
}

/** The number of the session's own step, from 1. It is absent for a subagent's. */
interface Located {
  step?: number
  cost?: number
}

export type PricedBreak = Break & Located
export type PricedResult = Pick<Result, 'tool' | 'target' | 'tokens'> & Located & { sends: number }

export interface Bill {
  lines: Line[]
  /** The context at each of the session's own steps: the provider's total, split by our estimates. */
  contexts: Sizes[]
  breaks: PricedBreak[]
  /** The costliest first. */
  results: PricedResult[]
  /** Replies that came with no usage. */
  unmetered: number
}

const KINDS = ['hit', 'miss', 'output'] as const

export function addUp(parts: readonly ByTokenKind[]): ByTokenKind {
  const sum = { hit: 0, miss: 0, output: 0 }
  for (const part of parts) for (const kind of KINDS) sum[kind] += part[kind]
  return sum
}

export const totalOf = ({ hit, miss, output }: ByTokenKind): number => hit + miss + output

export function billOf(session: SessionLog, subagents: readonly SessionLog[], terms: Terms): Bill {
  const own = itemize(session, 'session', terms)
  const all = [own, ...subagents.map((log) => itemize(log, 'subagents', terms))]
  const charges = all.flatMap((items) => items.charges)
  return {
    lines: [...Map.groupBy(charges, ({ payer, model }) => `${payer} ${model}`).values()].map((same) =>
      toLine(same as [Charge, ...Charge[]], terms),
    ),
    contexts: own.steps.map(contextOf),
    breaks: all.flatMap(({ breaks }) => breaks),
    results: all
      .flatMap(({ results }) => results)
      .sort((a, b) => (b.cost ?? 0) - (a.cost ?? 0) || b.tokens * b.sends - a.tokens * a.sends),
    unmetered: all.reduce((sum, { unmetered }) => sum + unmetered, 0),
  }
}

type Charge = Pick<Line, 'payer' | 'model' | 'tokens' | 'stock'>

function itemize({ entries, start, trimmed }: SessionLog, payer: Line['payer'], terms: Terms) {
  const { steps, results } = replay(entries, trimmed)
  const breaks = findBreaks(steps, terms.sectionOf)
  const stock = stockUsage(steps, breaks, terms.baseline)
  const inherited = steps.filter(({ seq }) => seq < start).length
  const ownEntries = entries.filter(({ seq }) => seq >= start)
  const numbered = (index: number) => (payer === 'session' ? index - inherited + 1 : undefined)
  const carry = carrying(steps, breaks, terms)

  const requests = steps.map(({ model, usage }, index) => ({
    payer,
    model,
    tokens: usage,
    stock: stock[index] ?? usage,
  }))
  const summaries = ownEntries
    .flatMap((entry) => (entry.is === 'compaction' && entry.summary) || [])
    .map(({ model, usage }): Charge => ({ payer: 'compaction', model, tokens: usage, stock: usage }))
  return {
    steps: steps.slice(inherited),
    charges: [...requests.slice(inherited), ...summaries],
    breaks: steps.flatMap(({ model }, index): PricedBreak[] => {
      const [broken, prices] = [breaks[index], terms.pricesOf(model)]
      if (!broken || index < inherited) return []
      const cost = prices && costOf({ hit: -broken.tokens, miss: broken.tokens, output: 0 }, prices)
      return [{ ...broken, step: numbered(index), cost }]
    }),
    results: results.flatMap(({ tool, target, tokens, first, end }): PricedResult[] => {
      const from = Math.max(first, inherited)
      if (end <= from) return []
      const cost = tokens * carry(from, end, first === from) || undefined
      return [{ tool, target, tokens, sends: end - from, step: numbered(from), cost }]
    }),
    unmetered: ownEntries.filter((entry) => entry.is === 'reply' && !entry.usage).length,
  }
}

/** What it costs to keep one token in the history over a range of steps: a miss when it is new, and then mostly hits. */
function carrying(steps: readonly Step[], breaks: readonly (Break | undefined)[], terms: Terms) {
  const rate = (index: number, missed: number) => {
    const prices = terms.pricesOf(steps[index]?.model ?? '')
    return prices ? costOf({ hit: 1 - missed, miss: missed, output: 0 }, prices) : 0
  }
  const upTo = [0]
  for (const [index, { usage }] of steps.entries()) {
    const lost = breaks[index]?.tokens ?? 0
    upTo.push((upTo[index] ?? 0) + rate(index, usage.hit === 0 ? 1 : lost / (lost + usage.hit)))
  }
  const between = (from: number, end: number) => (upTo[end] ?? 0) - (upTo[from] ?? 0)
  return (from: number, end: number, isNew: boolean) =>
    isNew ? rate(from, 1) + between(from + 1, end) : between(from, end)
}

function toLine(charges: [Charge, ...Charge[]], terms: Terms): Line {
  const [{ payer, model }] = charges
  const tokens = addUp(charges.map((charge) => charge.tokens))
  const prices = terms.pricesOf(model)
  const only = (kind: keyof ByTokenKind) => ({ ...addUp([]), [kind]: tokens[kind] })
  const cost = prices && {
    hit: costOf(only('hit'), prices),
    miss: costOf(only('miss'), prices),
    output: costOf(only('output'), prices),
  }
  return { payer, model, requests: charges.length, tokens, cost, stock: addUp(charges.map(({ stock }) => stock)) }
}

function contextOf({ sizes, usage }: Step): Sizes {
  const scale = inputOf(usage) / (sumOf(sizes) || 1)
  return Object.fromEntries(Object.entries(sizes).map(([part, size = 0]) => [part, size * scale]))
}
