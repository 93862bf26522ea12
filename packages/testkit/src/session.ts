import type { Api, Frame } from './api.ts'
import type { Model, Script } from './model.ts'
import type { ModelRequest } from './request.ts'

interface HostEvent {
  type: string
  seq: number
  data: Record<string, unknown>
}

interface Approval {
  toolName: string
  reason?: string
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
  events(): Promise<HostEvent[]>
  fork(): Promise<Session>
  cancel(): Promise<void>
}

const TURN_TIMEOUT_MS = 90_000

/** A handle on one conversation. It follows `api()` across restarts of the host, which resume it. */
export function attachSession(api: () => Api, model: Model, sessionId: string): Session {
  async function run(line: string, expected: string): Promise<string> {
    const args = { agentId: sessionId, line, images: [] }
    const done = await api().rpc<{ result: { kind: string; text?: string } } | undefined>('commands/execute', { args })
    if (!done) throw new Error(`${line}: no such command`)
    if (done.result.kind !== expected) throw new Error(`${line}: ${done.result.kind}: ${done.result.text}`)
    return done.result.text ?? ''
  }

  async function say(message: string, script: Script = [], { approve = false, mayFail = false }: SayOptions = {}) {
    const seen = model.on(message, script)
    const approvals: Approval[] = []
    const ended = Promise.withResolvers<{ kind: string }>()
    const timer = setTimeout(() => ended.reject(new Error(`"${message}": the turn did not end`)), TURN_TIMEOUT_MS)

    function actAsUser(frame: Frame) {
      const { payload } = frame
      if (payload.sessionId !== sessionId) return
      if (payload.type === 'approval/requested') {
        approvals.push(payload as unknown as Approval)
        const outcome = approve ? 'allowed-once' : 'rejected'
        void api().respond(frame, { sessionId, approvalId: payload.approvalId, outcome })
      } else if (payload.type === 'question/requested') {
        const questions = payload.questions as { id: string; options?: { label: string }[] }[]
        const answers = questions.map(({ id, options = [] }) => ({
          id,
          selected: options.slice(0, 1).map(({ label }) => label),
        }))
        void api().respond(frame, { sessionId, answer: { answers } })
      } else if (payload.type === 'session/event') {
        const event = payload.event as HostEvent
        if (event.type === 'user/message' && JSON.stringify(event.data.source).includes('"user"')) started = true
        const reason = event.data.reason as { kind: string }
        // A turn that the host began by itself, for a job's notice say, may end before ours starts.
        if (event.type === 'turn/end' && (started || reason.kind !== 'completed')) ended.resolve(reason)
      }
    }

    let started = false
    const { frames } = api()
    frames.on('frame', actAsUser)
    try {
      await api().rpc('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text: message }] })
      const reason = await ended.promise
      const [first, last] = [seen[0], seen.at(-1)]
      if (!first || !last || (reason.kind !== 'completed' && !mayFail)) {
        throw new Error(`"${message}": the turn ended after ${seen.length} requests with ${JSON.stringify(reason)}`)
      }
      const added = last.messages.slice(last.messages.findLastIndex(({ text }) => text === message) + 1)
      const results = added.filter(({ role }) => role === 'tool').map(({ text }) => text)
      return { requests: [...seen], first, last, results, approvals, end: reason.kind }
    } finally {
      clearTimeout(timer)
      frames.off('frame', actAsUser)
    }
  }

  return {
    id: sessionId,
    say,
    command: (line) => run(line, 'success'),
    refusal: (line) => run(line, 'error'),
    async events() {
      const page = await api().rpc<{ events: { event: HostEvent }[] }>('session.history', {
        sessionId,
        maxMessages: 100_000,
      })
      return page.events.map(({ event }) => event)
    },
    async fork() {
      const child = await api().rpc<{ sessionId: string }>('session.fork', { sessionId })
      return attachSession(api, model, child.sessionId)
    },
    async cancel() {
      await api().rpc('session.cancel', { sessionId })
    },
  }
}
