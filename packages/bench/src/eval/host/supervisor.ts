// Runs in the host's process. It stands in for the user, hands the log of a trial's sessions to the evaluation, and
// holds each request to the model until the evaluation has seen that log. No cap can therefore be overrun in a race.
import { setTimeout } from 'node:timers/promises'
import type { LogEvent } from '../log.ts'

export interface SupervisorConfig {
  /** The origin of the model's endpoint, and that of the relay which stands in for it. */
  endpoint: string
  relay: string
}

/** What happened since the last poll. */
export interface Progress {
  events: LogEvent[]
  /** The plans that were put to the user. */
  plans: string[]
  /** A request to the model is held. The next poll lets it go. */
  isAsking: boolean
  isRunning: boolean
  hasJobs: boolean
}

export interface SupervisorMethods {
  open(args: { sessionId: string; mcpUrl?: string }): Promise<void>
  poll(): Promise<Progress>
  /** Stops the trial's agents, jobs and reminders for good, and returns the rest of the log. */
  close(): Promise<LogEvent[]>
  /** The command that runs `argv` in the host's sandbox. */
  confine(args: { argv: string[]; workspace: string }): Promise<string[]>
}

interface Session {
  id: string
  header: { parentSession?: string }
}

interface Question {
  id: string
  detail?: string
  intent?: { kind: string }
}

interface Fiber extends PromiseLike<unknown> {
  dispose(): Promise<void>
}

/** The part of the host that is used here. Its wheel has no type files. */
interface Context {
  on(event: string, listener: (...args: never[]) => unknown, options?: { prepend: boolean }): void
  plugin(plugin: unknown, config: object): Fiber
  loader: { import(name: string): Promise<unknown> }
  connection: { fetch: { register(route: object): void } }
  agents: { get(id: string): { status: string; whenIdle(): Promise<void> } | undefined }
  tools: { restrict(filter: { deny: string[] }): unknown }
  jobs: { list(owner: string): { status: string }[] }
  sandbox: { confine(argv: string[], policy: object): Promise<{ argv: string[] }> }
  workspaceRegistry: { archiveSession(id: string, options: { stopActivity: boolean }): Promise<void> }
}

const NO_USER = 'Nobody is here to answer. Use your own judgement, and keep to what was asked.'
/** No task needs them, and the host's process can reach nothing but loopback. */
const WEB_TOOLS = ['web_search', 'web_fetch']
const POLL_MS = 200
/** A tool that ignores its cancellation must not hold up the run. It can no longer reach the model. */
const STOP_MS = 10_000

export const inject: string[] = ['agents', 'connection', 'jobs', 'loader', 'sandbox', 'workspaceRegistry']

export function apply(ctx: Context, config: SupervisorConfig): void {
  const sessions = new Set<string>()
  const events: LogEvent[] = []
  const plans: string[] = []
  const held: (() => void)[] = []
  let announced: (() => void)[] = []
  let mcpClient: Fiber | undefined
  let isOpen = false
  let wake = () => {}

  useRelay(config)
  ctx.on(
    'agent/created',
    ({ agent }: { agent: { ctx: Context } }) => void agent.ctx.tools.restrict({ deny: WEB_TOOLS }),
  )

  ctx.on('session/event', ({ id, header }: Session, { type, data }: LogEvent) => {
    if (sessions.has(header.parentSession ?? '')) sessions.add(id)
    if (sessions.has(id)) events.push({ session: id, type, data })
  })
  ctx.on('agent/status', () => wake())

  ctx.on('llm/stream', async function* ({ sessionId }: { sessionId?: string }, next: () => AsyncIterable<unknown>) {
    const isAllowed = () => isOpen && (sessionId === undefined || sessions.has(sessionId))
    if (isAllowed()) {
      await new Promise<void>((release) => {
        held.push(release)
        wake()
      })
    }
    if (isAllowed()) yield* next()
    else
      yield { type: 'finish', reason: { kind: 'aborted', failure: { code: 'ABORTED', message: 'The trial is over.' } } }
  })

  function answer({ questions }: { questions: Question[] }) {
    const plan = questions.find(({ intent }) => intent?.kind === 'plan-review')
    if (!plan) return Promise.resolve({ answers: questions.map(({ id }) => ({ id, selected: [], custom: NO_USER })) })
    plans.push(plan.detail ?? '')
    // Closing the review ends the turn and keeps plan mode. A refusal would only bring the next plan.
    const closed = { name: 'UserQuestionError', code: 'ASK_CANCELLED' }
    return Promise.reject(Object.assign(new Error('The user closed the review.'), closed))
  }
  ctx.on('user-questions/request', answer, { prepend: true })
  ctx.on('approval/request', () => Promise.resolve('rejected'), { prepend: true })

  const isRunning = () => [...sessions].some((id) => ctx.agents.get(id)?.status === 'running')

  const methods: SupervisorMethods = {
    async open({ sessionId, mcpUrl: url }) {
      sessions.add(sessionId)
      isOpen = true
      if (url === undefined) return
      const server = { transport: 'streamable-http', serverName: 'office', url, failOnStartupError: true }
      mcpClient = ctx.plugin(await ctx.loader.import('@deepseek-ai/dsh-mcp-client'), server)
      await mcpClient
    },
    async poll() {
      for (const release of announced) release()
      if (held.length === 0 && (isRunning() || events.length === 0)) {
        await Promise.race([new Promise<void>((resolve) => (wake = resolve)), setTimeout(POLL_MS)])
      }
      announced = held.splice(0)
      return {
        events: events.splice(0),
        plans: plans.splice(0),
        isAsking: announced.length > 0,
        isRunning: isRunning(),
        hasJobs: [...sessions].some((id) => ctx.jobs.list(id).some(({ status }) => status === 'running')),
      }
    },
    async close() {
      isOpen = false
      for (const release of [...announced, ...held.splice(0)]) release()
      for (const id of sessions) await ctx.workspaceRegistry.archiveSession(id, { stopActivity: true })
      const stopped = Promise.all([...sessions].map(async (id) => ctx.agents.get(id)?.whenIdle()))
      await Promise.race([stopped, setTimeout(STOP_MS, undefined, { ref: false })])
      await mcpClient?.dispose()
      mcpClient = undefined
      sessions.clear()
      plans.length = 0
      return events.splice(0)
    },
    confine: async ({ argv, workspace }) =>
      (await ctx.sandbox.confine(argv, { mode: 'workspace-write', workspaceRoot: workspace })).argv,
  }

  for (const [name, method] of Object.entries(methods) as [string, (args: unknown) => Promise<unknown>][]) {
    async function fetch(request: Request): Promise<Response> {
      const { payload } = (await request.json()) as { payload: unknown }
      const result = await method(payload).then(
        (value) => ({ ok: true, value }),
        (error: unknown) => ({ ok: false, error: String(error) }),
      )
      return Response.json({ result })
    }
    ctx.connection.fetch.register({ path: `/api/eval/${name}`, methods: ['POST'], requestBody: 'buffered', fetch })
  }
}

/** The host is configured with the endpoint's true address, because it picks a provider's dialect by that. */
function useRelay({ endpoint, relay }: SupervisorConfig): void {
  const { fetch } = globalThis
  globalThis.fetch = (input, init) => {
    if (input instanceof Request) return fetch(input, init)
    const { origin, pathname, search } = new URL(input)
    return fetch(origin === endpoint ? relay + pathname + search : input, init)
  }
}
