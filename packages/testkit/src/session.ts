import { randomUUID } from 'node:crypto'
import type { Api } from './api.ts'
import type { Model, Script } from './model.ts'
import type { ModelRequest } from './request.ts'

/** Flash, the host's default, takes added tools and system text in its history. Pro takes neither. */
export const MODELS = { flash: 'deepseek-flash', pro: 'deepseek-v4-pro' } as const
export type ModelKind = keyof typeof MODELS

/** Row config that makes this the model of new sessions. */
export function defaultModel(kind: ModelKind): Record<string, unknown> {
  return { 'agent-default-model': { provider: 'deepseek-official', model: MODELS[kind] } }
}

interface HostEvent {
  type: string
  seq: number
  data: Record<string, unknown>
}

interface Approval {
  toolName: string
  reason?: string
  displayReason?: unknown
}

interface Turn {
  requests: ModelRequest[]
  first: ModelRequest
  last: ModelRequest
  /** The text of each tool result that this turn added to the history. */
  results: string[]
  /** The approval prompts that the user was shown. */
  approvals: Approval[]
  /** Why the turn ended: `completed`, `error`, `aborted`… */
  end: string
}

export interface SayOptions {
  /** The user's answer to approval prompts. They reject by default. */
  approve?: boolean
  /** Set when the turn is meant to fail; otherwise that throws. */
  mayFail?: boolean
}

export interface Session {
  id: string
  /** Runs one turn, with `script` as the model's side. A question to the user gets its first option. */
  say(message: string, script?: Script, options?: SayOptions): Promise<Turn>
  /** Runs a slash command and returns its text; throws if it fails. */
  command(line: string): Promise<string>
  /** Runs a slash command that must fail, and returns its text. */
  refusal(line: string): Promise<string>
  /** Switches the model. As in the web UI, the host may keep that choice for later sessions. */
  use(model: ModelKind): Promise<void>
  events(): Promise<HostEvent[]>
  fork(): Promise<Session>
  cancel(): Promise<void>
}

type LogItem = { type: 'snapshot'; records: { event: HostEvent }[] } | { type: 'event'; event: HostEvent }

interface Interaction {
  type: string
  clientId: string
  event: string
  eventId: string
  agentId: string
  request: Approval & { questions: { id: string; options?: { label: string }[] }[] }
}

const TURN_TIMEOUT_MS = 90_000

/** A handle on one conversation. It follows `api()` across restarts of the host, which resume it. */
export function attachSession(api: () => Api, model: Model, sessionId: string): Session {
  const request = <Value>(method: string, fields: object = {}) =>
    api().call<Value>(`session/${method}`, { request: { sessionId, ...fields } })

  function follow(maxMessages: number, listener: (item: LogItem) => void, fail: (error: Error) => void) {
    const address = { kind: 'session', sessionId }
    return api().stream('session/follow', { request: { address, maxMessages } }, listener, fail)
  }

  async function run(line: string, expected: string): Promise<string> {
    const args = { agentId: sessionId, line, submittedAttachments: [] }
    const done = await api().call<{ result: { kind: string; text?: string } } | undefined>('commands/execute', args)
    if (!done) throw new Error(`${line}: no such command`)
    if (done.result.kind !== expected) throw new Error(`${line}: ${done.result.kind}: ${done.result.text}`)
    return done.result.text ?? ''
  }

  function actAsUser(approve: boolean, approvals: Approval[], fail: (error: Error) => void) {
    let clientId = ''
    function answer(item: Interaction) {
      if (item.type === 'ready') clientId = item.clientId
      if (item.type !== 'waterfall' || item.agentId !== sessionId) return
      const isApproval = item.event === 'approval/request'
      if (isApproval) approvals.push(item.request)
      const value = isApproval ? (approve ? 'allowed-once' : 'rejected') : firstOptions(item.request)
      api()
        .call('$events/result', { clientId, eventId: item.eventId, outcome: { kind: 'result', value } })
        .catch(fail)
    }
    return api().stream('$events', {}, answer, fail)
  }

  async function say(message: string, script: Script = [], { approve = false, mayFail = false }: SayOptions = {}) {
    const seen = model.on(message, script)
    const approvals: Approval[] = []
    const { promise: ended, resolve, reject } = Promise.withResolvers<{ kind: string }>()
    const limit = TURN_TIMEOUT_MS + 1000 * script.length
    using _timer = setTimeout(() => reject(new Error(`"${message}": the turn did not end`)), limit)
    let started = false

    function watch(item: LogItem) {
      if (item.type === 'snapshot') {
        const content = [{ type: 'text', text: message }]
        request('prompt', { requestId: randomUUID(), mode: 'queue', content }).catch(reject)
        return
      }
      const { type, data } = item.event
      if (type === 'user/message' && (data.source as { kind: string }).kind === 'user') started = true
      const reason = data.reason as { kind: string }
      // A turn that the host began by itself, for a job's notice say, may end before ours starts.
      if (type === 'turn/end' && (started || reason.kind !== 'completed')) resolve(reason)
    }

    using _user = actAsUser(approve, approvals, reject)
    using _log = follow(1, watch, reject)
    const reason = await ended
    const [first, last] = [seen[0], seen.at(-1)]
    if (!first || !last || (reason.kind !== 'completed' && !mayFail)) {
      throw new Error(`"${message}": the turn ended after ${seen.length} requests with ${JSON.stringify(reason)}`)
    }
    const added = last.messages.slice(last.messages.findLastIndex(({ text }) => text === message) + 1)
    const results = added.filter(({ role }) => role === 'tool').map(({ text }) => text)
    return { requests: [...seen], first, last, results, approvals, end: reason.kind }
  }

  return {
    id: sessionId,
    say,
    command: (line) => run(line, 'success'),
    refusal: (line) => run(line, 'error'),
    use: (kind) => request('selectModel', { provider: 'deepseek-official', model: MODELS[kind] }),
    async events() {
      const { promise, resolve, reject } = Promise.withResolvers<HostEvent[]>()
      const take = (item: LogItem) => item.type === 'snapshot' && resolve(item.records.map(({ event }) => event))
      using _ = follow(100_000, take, reject)
      return await promise
    },
    fork: async () => attachSession(api, model, (await request<{ sessionId: string }>('fork')).sessionId),
    cancel: () => request('cancel'),
  }
}

function firstOptions({ questions }: Interaction['request']) {
  return {
    answers: questions.map(({ id, options = [] }) => ({ id, selected: options.slice(0, 1).map(({ label }) => label) })),
  }
}
