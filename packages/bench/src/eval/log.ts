// What the host's log says about a trial: its steps, failed calls and tokens, and how it ended.
import type { ByTokenKind } from '@dsh-lean/core/internal'

interface Usage {
  inputTokens: number
  outputTokens: number
  cacheReadTokens?: number
  cacheWriteTokens?: number
}

export interface Failure {
  code: string
  message: string
}

export interface Block {
  type: string
  text?: string
  name?: string
  arguments?: string
}

/** An event of the main session or of a subagent, with the fields that the evaluation reads. */
export interface LogEvent {
  session: string
  type: string
  data: {
    message?: { content: Block[]; isError?: boolean }
    content?: Block[]
    source?: { kind: string }
    usage?: Usage
    interrupted?: boolean
    stream?: { chunk?: { type: string; usage?: Usage; reason?: { failure?: Failure } } }[]
    reason?: { kind: string; error?: Failure }
    todos?: { content: string; status: string }[]
    files?: { path: string }[]
  }
}

export interface Tally {
  steps: number
  calls: number
  failedCalls: number
  tokens: ByTokenKind
  /** The hits that only a cache warmed before this trial can explain. */
  warmHits: number
  /** Replies that broke off before the endpoint said what they used, and a high guess at their tokens. */
  unmetered: { replies: number; tokens: ByTokenKind }
}

/** The stock host's first request, rounded up. */
const FIRST_PROMPT_TOKENS = 10_000

export const textOf = (blocks: Block[] = []): string =>
  blocks.flatMap(({ type, text }) => (type === 'text' && text ? text : [])).join('\n')

export const totalOf = ({ hit, miss, output }: ByTokenKind): number => hit + miss + output

const isRequest = ({ type }: LogEvent) =>
  ['assistant/message', 'assistant/attempt', 'compaction/summary'].includes(type)

function tokensOf({ data }: LogEvent): ByTokenKind | undefined {
  const usage = data.usage ?? data.stream?.findLast(({ chunk }) => chunk?.usage)?.chunk?.usage
  if (!usage) return undefined
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage
  const tokens = { hit: cacheReadTokens, miss: inputTokens + cacheWriteTokens, output: outputTokens }
  // The host fills in zeros for an endpoint that reports nothing.
  return totalOf(tokens) > 0 ? tokens : undefined
}

const failureOf = ({ data }: LogEvent) => data.stream?.at(-1)?.chunk?.reason?.failure

/** llama.cpp reports a call of the model's that it cannot parse as an error of its own. */
const isMalformed = (failure?: Failure) =>
  failure?.code === 'MALFORMED_RESPONSE' || /Failed to parse (input|tool call)/.test(failure?.message ?? '')

const hasOutput = ({ data }: LogEvent) =>
  data.stream?.some(({ chunk }) => chunk?.type !== 'finish' && chunk?.type !== 'usage') === true

export function tally(log: LogEvent[]): Tally {
  const tokens = { hit: 0, miss: 0, output: 0 }
  const unmetered = { replies: 0, tokens: { ...tokens } }
  let warmHits = 0
  let longest = 0
  for (const request of log.filter(isRequest)) {
    const used = tokensOf(request)
    if (used) {
      tokens.hit += used.hit
      tokens.miss += used.miss
      tokens.output += used.output
      warmHits += Math.max(0, used.hit - longest)
      longest = Math.max(longest, totalOf(used))
    } else if (hasOutput(request)) {
      unmetered.replies += 1
      unmetered.tokens.miss += Math.max(longest, FIRST_PROMPT_TOKENS)
      unmetered.tokens.output += JSON.stringify(request.data.stream).length
    }
  }
  const isFailedCall = (event: LogEvent) =>
    event.type === 'tool/result' ? event.data.message?.isError : isMalformed(failureOf(event))
  const count = (wanted: string) => log.filter(({ type }) => type === wanted).length
  return {
    steps: count('step/start'),
    calls: count('tool/call'),
    failedCalls: log.filter(isFailedCall).length,
    tokens,
    warmHits,
    unmetered,
  }
}

/** Whether the model has begun any reply. */
export const wasAnswered = (log: LogEvent[]): boolean => log.some(hasOutput)

/** Whether a whole reply came with no word of its tokens. */
export const lacksUsage = (log: LogEvent[]): boolean =>
  log.some((event) => event.type === 'assistant/message' && !event.data.interrupted && !tokensOf(event))

/** The host's codes for a request that failed through no fault of the model or of a plugin. */
const ENDPOINT_FAULT = /^(AUTH|QUOTA|ACCOUNT_QUOTA|RATE_LIMIT|SERVER|TIMEOUT|TRANSPORT|PI_AI_ERROR|HTTP_\d+)$/

const isEndpointFault = (failure?: Failure) => ENDPOINT_FAULT.test(failure?.code ?? '') && !isMalformed(failure)

/** A fault of the endpoint that ended a turn, a subagent's too, after the host's own retries. */
export function endpointFault(log: LogEvent[]): Failure | undefined {
  return log.map(({ type, data }) => (type === 'turn/end' ? data.reason?.error : undefined)).find(isEndpointFault)
}

/** The fault of the endpoint that the host was still retrying when the log ends. */
export function pendingFault(log: LogEvent[]): Failure | undefined {
  const last = log.findLast((event) => hasOutput(event) || isEndpointFault(failureOf(event)))
  return [last && failureOf(last)].find(isEndpointFault)
}

/** Why the newest turn of `session` failed, if it did. */
export function turnFailure(log: LogEvent[], session: string): Failure | undefined {
  const { reason } = log.findLast((event) => event.type === 'turn/end' && event.session === session)?.data ?? {}
  if (reason === undefined || reason.kind === 'completed') return undefined
  // When the host reckons that the context is full, it asks an llm-pi-ai endpoint for a reply of one token.
  const reply = log.findLast((event) => event.type === 'assistant/message' && event.session === session)
  if (reason.kind === 'max-tokens' && reply?.data.usage?.outputTokens === 1) {
    return { code: 'CONTEXT_WINDOW_EXCEEDED', message: 'the context left no room for a reply' }
  }
  return reason.error ?? { code: reason.kind, message: `the turn ended with "${reason.kind}"` }
}
