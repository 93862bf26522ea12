// What the bill needs of a session's log: sizes, usage and changes, with none of the text. It is a projection, so an
// event only adds an entry; replay.ts does the sums when someone asks.
import {
  type ByTokenKind,
  type ContentBlock,
  estimateTokens,
  type FinishedCommand,
  noteTopics,
  parseArgs,
  type SessionEvent,
  textOf,
} from '@dsh-lean/core/internal'
import { z } from 'zod'
import { COMMAND, GUARD, PLUGIN } from '../names.ts'
import { digestOf, READ_FIRST } from '../session.ts'
import { DISCOVER, isGateway } from '../tool-names.ts'

/** What a message is to the chart. A tool's results are `tool:<name>`. */
export type Part = 'fixed' | 'instructions' | 'messages' | 'reasoning' | 'replies' | `tool:${string}`

/** A message that joins the history, at its end or in place of the messages from one `seq` to another. */
interface Placed {
  tokens: number
  replaces?: [from: number, to: number]
  /** The stock host would not have sent it. */
  isOurs?: true
}

interface Call {
  tool: string
  /** Its file, command or query. */
  target: string
}

type Fact =
  | ({ is: 'message'; part: Part } & Placed)
  | ({ is: 'guardNote' } & Placed)
  | ({ is: 'result' } & Partial<Call> & Placed)
  | ({ is: 'system'; digest: string; changedParagraphs: string[] } & Placed)
  | { is: 'reply'; tokens: number; reasoning: number; time: number; usage?: ByTokenKind }
  | { is: 'attempt'; time: number; usage: ByTokenKind }
  | {
      is: 'header'
      model: string
      effort: string
      tokens: number
      hasGateway: boolean
      added: string[]
      lost: string[]
    }
  | { is: 'route'; takesUpdates: boolean }
  | { is: 'compaction'; summary?: { model: string; usage: ByTokenKind } }
  | { is: 'planMode' }
  | { is: 'setting'; command: string }
  | { is: 'subagent'; id: string }

export type Entry = Fact & { seq: number }

export interface Journal {
  /** Full pages of entries as JSON text, which the host's checkpoints copy without walking through it. */
  pages: string[]
  open: Entry[]
  /** The digest of each tool of the latest request, and of each paragraph of the latest system text. */
  tools: Record<string, string>
  paragraphs: string[]
  /** Calls that have no result yet, by id. */
  calls: Record<string, Call>
}

/** Events of the host's other plugins, for which npm has no types. */
type OtherEvent = { seq: number } & (
  | { type: 'compaction/summary'; data: { model: string; usage?: Usage } }
  | { type: 'compaction/prune' | 'image/offload' | 'plan/mode' }
  | { type: 'subagent/catalog'; data: { childId: string; mode: string } }
)
type EventOf<Type> = Extract<SessionEvent, { type: Type }>
type Usage = NonNullable<EventOf<'assistant/message'>['data']['usage']>

const PAGE_SIZE = 64
const MAX_TARGET_LENGTH = 60
/** How a reply of ours says, in the log, that the change will cost the cache. */
const WARNS_OF_MISS = 'misses the cache'

export const JOURNAL = {
  key: `${PLUGIN}/journal`,
  version: 1,
  initial: { pages: [], open: [], tools: {}, paragraphs: [], calls: {} } as Journal,
  onEvent,
  onCommand,
}

export function entriesOf({ pages, open }: Journal): Entry[] {
  return [...pages.flatMap((page) => JSON.parse(page) as Entry[]), ...open]
}

/** A section is one or more whole paragraphs of the system text, so their digests can be traced back to it. */
export function paragraphsOf(text: string): string[] {
  return text.split(/\n\s*\n/).flatMap((paragraph) => (paragraph.trim() ? digestOf(paragraph.trim()) : []))
}

function write(journal: Journal, seq: number, fact: Fact): Journal {
  const open = [...journal.open, { seq, ...fact }]
  return open.length < PAGE_SIZE
    ? { ...journal, open }
    : { ...journal, pages: [...journal.pages, JSON.stringify(open)], open: [] }
}

function onEvent(journal: Journal, event: SessionEvent | OtherEvent): Journal {
  switch (event.type) {
    case 'request/header':
      return afterHeader(journal, event)
    case 'system/message':
      return afterSystemText(journal, event)
    case 'tool/call': {
      const { callId, name, arguments: json } = event.data
      return { ...journal, calls: { ...journal.calls, [callId]: { tool: name, target: targetOf(json) } } }
    }
    case 'tool/result': {
      const { message, error } = event.data
      const { [message.source.callId]: call, ...calls } = journal.calls
      const isOurs = isGateway(call?.tool ?? '') || error?.code === READ_FIRST
      return write({ ...journal, calls }, event.seq, { is: 'result', ...call, ...place(event, message, isOurs) })
    }
    default: {
      const fact = factOf(event)
      return fact ? write(journal, event.seq, fact) : journal
    }
  }
}

function factOf(event: SessionEvent | OtherEvent): Fact | undefined {
  switch (event.type) {
    case 'user/message': {
      const { source } = event.data
      if (noteTopics(source, GUARD)) return { is: 'guardNote', ...place(event, event.data) }
      return { is: 'message', part: partOf(source), ...place(event, event.data, !!noteTopics(source, PLUGIN)) }
    }
    case 'developer/message':
      return { is: 'message', part: 'instructions', ...place(event, event.data.message) }
    case 'assistant/message': {
      const { content } = event.data.message
      const reasoning = sizeOf(content.filter(({ type }) => type === 'reasoning'))
      const tokens = sizeOf(content.filter(({ type }) => type !== 'reasoning'))
      const usage = tokensOf(event.data.usage)
      return { is: 'reply', tokens, reasoning, time: event.time, ...(usage && { usage }) }
    }
    case 'assistant/attempt': {
      const records = event.data.stream as { chunk?: { usage?: Usage } }[]
      const usage = tokensOf(records.findLast(({ chunk }) => chunk?.usage)?.chunk?.usage)
      return usage && { is: 'attempt', time: event.time, usage }
    }
    case 'request/context':
      return { is: 'route', takesUpdates: event.data.systemPromptUpdate === 'in-history' }
    case 'compaction/summary': {
      const usage = tokensOf(event.data.usage)
      return { is: 'compaction', ...(usage && { summary: { model: event.data.model, usage } }) }
    }
    case 'compaction/prune':
    case 'image/offload':
      return { is: 'compaction' }
    case 'plan/mode':
      return { is: 'planMode' }
    case 'subagent/catalog':
      // An external subagent is another program, with a bill of its own.
      return event.data.mode === 'external' ? undefined : { is: 'subagent', id: event.data.childId }
    default:
      return undefined
  }
}

function afterHeader(journal: Journal, { seq, data }: EventOf<'request/header'>): Journal {
  const { config, tools: schemas = [] } = data.header
  const texts = schemas.map((tool) => [tool.name, JSON.stringify(tool)] as const)
  const tools = Object.fromEntries(texts.map(([name, text]) => [name, digestOf(text)]))
  const isFirst = data.reason === 'initial'
  return write({ ...journal, tools }, seq, {
    is: 'header',
    model: config.model,
    effort: config.reasoningEffort ?? '',
    tokens: texts.reduce((sum, [, text]) => sum + estimateTokens(text), 0),
    hasGateway: Object.hasOwn(tools, DISCOVER),
    added: isFirst ? [] : Object.keys(tools).filter((name) => !Object.hasOwn(journal.tools, name)),
    lost: Object.keys(journal.tools).filter((name) => journal.tools[name] !== tools[name]),
  })
}

function afterSystemText(journal: Journal, event: EventOf<'system/message'>): Journal {
  const { message } = event.data
  const text = textOf(message.content)
  // The host drops a superseded text by putting an empty one in its place.
  const paragraphs = text === '' ? journal.paragraphs : paragraphsOf(text)
  const changed = new Set(paragraphs).symmetricDifference(new Set(journal.paragraphs))
  return write({ ...journal, paragraphs }, event.seq, {
    is: 'system',
    digest: digestOf(text),
    changedParagraphs: journal.paragraphs.length > 0 ? [...changed] : [],
    ...place(event, message),
  })
}

function onCommand(journal: Journal, { name, args, text, seq }: FinishedCommand): Journal {
  if (name !== COMMAND || !text.includes(WARNS_OF_MISS)) return journal
  const words = parseArgs(args.toLowerCase()).words.slice(0, 2)
  return write(journal, seq, { is: 'setting', command: [`/${name}`, ...words].join(' ') })
}

function place({ surfaceOp }: SessionEvent, { content }: { content: readonly ContentBlock[] }, isOurs = false): Placed {
  return {
    tokens: sizeOf(content),
    ...(typeof surfaceOp === 'object' && { replaces: [surfaceOp.startSeq, surfaceOp.endSeq] }),
    ...(isOurs && { isOurs }),
  }
}

function partOf({ kind, form }: { kind: string; form?: string }): Part {
  if (kind === 'runtime-context') return 'fixed'
  return kind === 'user' || form === 'relay' || kind === 'compact-checkpoint' ? 'messages' : 'instructions'
}

function sizeOf(content: readonly ContentBlock[]): number {
  const words = (block: ContentBlock) =>
    block.type === 'tool-call' ? `${block.name} ${block.arguments}` : 'text' in block ? block.text : ''
  return content.reduce((sum, block) => sum + estimateTokens(words(block)), 0)
}

/** The host fills in zeros for a provider that reports nothing. */
function tokensOf(usage: Usage | undefined): ByTokenKind | undefined {
  if (!usage) return undefined
  const { inputTokens, outputTokens: output, cacheReadTokens: hit = 0, cacheWriteTokens = 0 } = usage
  const miss = inputTokens + cacheWriteTokens
  return hit + miss + output > 0 ? { hit, miss, output } : undefined
}

const TARGET_KEYS = ['file_path', 'command', 'pattern', 'query', 'url', 'path', 'description', 'name']

function targetOf(json: string): string {
  try {
    const input = z.record(z.string(), z.unknown()).parse(JSON.parse(json))
    const key = TARGET_KEYS.find((name) => typeof input[name] === 'string')
    const text = key ? String(input[key]).replace(/\s+/g, ' ').trim() : ''
    if (text.length <= MAX_TARGET_LENGTH) return text
    // The end of a path says most, and the start of anything else.
    const cut = key?.endsWith('path') ? `…${text.slice(-MAX_TARGET_LENGTH)}` : `${text.slice(0, MAX_TARGET_LENGTH)}…`
    return cut.toWellFormed()
  } catch {
    return ''
  }
}
