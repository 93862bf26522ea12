// Plays a journal back: what each request held, and what had changed since the one before.
import type { ByTokenKind } from '@dsh-lean/core/internal'
import type { Entry, Part } from './journal.ts'

/** Estimated tokens by part. */
export type Sizes = Partial<Record<Part, number>>

/** A request for which the provider reported its usage. */
export interface Step {
  seq: number
  time: number
  model: string
  usage: ByTokenKind
  sizes: Sizes
  /** The tools and the system text at the head of the request. */
  prefix: { tokens: number; textDigest: string; hasGateway: boolean }
  /** Tokens that joined the history since the step before. */
  fresh: number
  /** How many more tokens the stock host's history would hold: what was trimmed, less our searches and notes. */
  spared: number
  /** It only searched for tools, or had its calls held back, so the stock host would not have needed it. */
  isDetour: boolean
  /** The model takes new tools and system text in its history. */
  takesUpdates: boolean
  changes: Changes
}

interface Changes {
  /** Tools that changed the head of the request, and the paragraphs of system text that did. */
  tools: string[]
  paragraphs: string[]
  setting?: string
  effort?: true
  planMode?: true
  compaction?: true
  /** A message that had been sent was replaced. */
  rewrite?: true
  /** The cache guard sent as a note what the stock host writes into the system text. */
  guarded?: true
}

/** A tool result, which was sent in the steps from index `first` up to but not including `end`. */
export interface Result {
  tool: string
  target: string
  tokens: number
  first: number
  end: number
}

export interface Replay {
  steps: Step[]
  results: Result[]
}

interface Message {
  seq: number
  sizes: Sizes
  spared: number
  result?: Result
  textDigest?: string
  isGuardNote?: true
}

type EntryOf<Kind> = Extract<Entry, { is: Kind }>

export const sumOf = (sizes: Sizes): number => Object.values(sizes).reduce<number>((sum, size = 0) => sum + size, 0)

/** The messages that the model is sent, with running totals. */
class History {
  readonly messages: Message[] = []
  readonly sizes: Sizes = {}
  spared = 0

  /** Returns the messages that made way for it. */
  put(message: Message, replaces?: [number, number]): Message[] {
    const [from = -1, to = -1] = replaces?.map((seq) => this.messages.findIndex((kept) => kept.seq === seq)) ?? []
    const gone = from < 0 ? [] : this.messages.splice(from, to - from + 1, message)
    if (from < 0) this.messages.push(message)
    for (const old of gone) this.#count(old, -1)
    this.#count(message, 1)
    return gone
  }

  /** Records that the stock host would not have sent this message. */
  disown(message: Message): void {
    this.spared -= message.spared + sumOf(message.sizes)
    message.spared = -sumOf(message.sizes)
  }

  #count({ sizes, spared }: Message, sign: number): void {
    for (const [part, size] of Object.entries(sizes) as [Part, number][])
      this.sizes[part] = (this.sizes[part] ?? 0) + sign * size
    this.spared += sign * spared
  }
}

/** `trimmed` has the tokens that result-trim took out of a result, by its `seq`. */
export function replay(entries: readonly Entry[], trimmed: ReadonlyMap<number, number> = new Map()): Replay {
  const history = new History()
  const [steps, results]: [Step[], Result[]] = [[], []]
  let header: EntryOf<'header'> | undefined
  let takesUpdates = false
  let changes: Changes = { tools: [], paragraphs: [] }
  let fresh = 0
  /** The latest reply, and for each of its results whether it was the gateway's. */
  let latest: { reply: Message; answers: boolean[] } | undefined

  function add(
    entry: EntryOf<'message' | 'guardNote' | 'result' | 'system'>,
    part: Part,
    more: Partial<Message> = {},
  ): void {
    const { seq, tokens, replaces, isOurs } = entry
    const spared = isOurs ? -tokens : (trimmed.get(seq) ?? 0)
    for (const { result } of history.put({ seq, sizes: { [part]: tokens }, spared, ...more }, replaces))
      if (result) result.end = steps.length
    if (entry.is === 'system') return
    fresh += tokens
    if (replaces) changes.rewrite = true
  }

  function addResult(entry: EntryOf<'result'>): void {
    // A pruned result has no call of its own.
    const original = entry.replaces && history.messages.find(({ seq }) => seq === entry.replaces?.[0])?.result
    const { tool = '?', target = '' } = original ?? entry
    const result = { tool, target, tokens: entry.tokens, first: steps.length, end: Infinity }
    results.push(result)
    add(entry, `tool:${tool}`, { result })
    if (!entry.replaces) latest?.answers.push(entry.isOurs === true)
  }

  function request({ seq, time, usage }: EntryOf<'reply' | 'attempt'>): void {
    if (!usage || !header) return
    const previous = steps.at(-1)
    if (latest && previous?.seq === latest.reply.seq && latest.answers.length > 0 && !latest.answers.includes(false)) {
      previous.isDetour = true
      if (!changes.compaction) history.disown(latest.reply)
    }
    const { sizes: text = {}, textDigest = '' } = history.messages[0]?.textDigest ? history.messages[0] : {}
    const prefix = { tokens: header.tokens + sumOf(text), textDigest, hasGateway: header.hasGateway }
    const sizes = { ...history.sizes, fixed: (history.sizes.fixed ?? 0) + header.tokens }
    const { spared } = history
    steps.push({
      seq,
      time,
      model: header.model,
      usage,
      sizes,
      prefix,
      fresh,
      spared,
      isDetour: false,
      takesUpdates,
      changes,
    })
    changes = { tools: [], paragraphs: [] }
    fresh = 0
  }

  for (const entry of entries) {
    switch (entry.is) {
      case 'header':
        changes.tools.push(...entry.lost, ...(takesUpdates ? [] : entry.added))
        if (header && header.effort !== entry.effort) changes.effort = true
        header = entry
        break
      case 'route':
        takesUpdates = entry.takesUpdates
        break
      case 'system':
        if (entry.replaces) changes.paragraphs.push(...entry.changedParagraphs)
        add(entry, 'fixed', { textDigest: entry.digest })
        break
      case 'message':
        add(entry, entry.part)
        break
      case 'guardNote': {
        // Where the stock host rewrites its system text, only the latest change takes up room.
        const earlier = takesUpdates ? undefined : history.messages.findLast(({ isGuardNote }) => isGuardNote)
        if (earlier) history.disown(earlier)
        add(entry, 'instructions', { isGuardNote: true })
        changes.guarded = true
        break
      }
      case 'result':
        addResult(entry)
        break
      case 'attempt':
        request(entry)
        break
      case 'reply': {
        request(entry)
        const reply = { seq: entry.seq, sizes: { replies: entry.tokens, reasoning: entry.reasoning }, spared: 0 }
        history.put(reply)
        fresh += sumOf(reply.sizes)
        latest = { reply, answers: [] }
        break
      }
      case 'setting':
        changes.setting = entry.command
        break
      case 'planMode':
      case 'compaction':
        changes[entry.is] = true
        break
      case 'subagent':
    }
  }
  for (const result of results) result.end = Math.min(result.end, steps.length)
  return { steps, results }
}
