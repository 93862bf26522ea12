// What both later tool services have: tools settled before the assembly and out of its hooks' reach, and batches.
import { aroundRewrites } from './assembly.ts'
import { isPluginCalling, onService, wrap } from './patch.ts'

export interface Agent {
  session: { log: { type: string }[] }
}

export interface Tool {
  name: string
}

interface Call {
  name: string
  agent: Agent
  callId: string
  parent?: unknown
}

interface Batch {
  calls: { id: string; name: string; arguments: string }[]
  agent: Agent
  signal: AbortSignal
  toolSet?: unknown
}

export interface Tools {
  view(agent: Agent): { visible: Map<string, Tool> }
  wireSchemas(agent: Agent): { schemas: Tool[] }
  execute(input: Call | Batch): Promise<unknown>
  createExecution(call: Call): { exec: object }
  prepareScheduledExecution(call: Call): unknown
}

interface SystemPrompt {
  ctx: { get(name: 'tools'): Tools }
  assemble(context: { agent?: Agent }): unknown
  tools(provider: (context: never) => { schemas: Tool[] }): unknown
}

/** The one tool that comes with a condition. It arrives unannounced. */
export function isOffered(agent: Agent, { name }: Tool): boolean {
  return name !== 'exit_plan_mode' || agent.session.log.some(({ type }) => type === 'plan/mode')
}

export function offeredTo(tools: Tools, agent: Agent): Tool[] {
  return [...tools.view(agent).visible.values()].filter((tool) => isOffered(agent, tool))
}

/** The names that each agent's latest step settled on. */
export const settled: WeakMap<Agent, Set<string>> = new WeakMap()

/**
 * Settles each step's tools before its assembly, which is told what `describe` returns. The host's own tool provider
 * goes by `list`, and the model can call nothing that was not settled.
 */
export function settleSteps<Step extends object>(
  describe: (tools: Tools, agent: Agent) => Step,
  list: (live: Tool[], context: Partial<Step> & { agent: Agent }) => Tool[],
): void {
  onService<SystemPrompt>('systemPrompt', (systemPrompt) => {
    wrap(systemPrompt, 'assemble', (assemble, { ctx }, context) => {
      const { agent } = context
      if (!agent || isPluginCalling()) return assemble(context)
      settled.set(agent, new Set(offeredTo(ctx.get('tools'), agent).map(({ name }) => name)))
      return assemble({ ...context, ...describe(ctx.get('tools'), agent) })
    })
    wrap(systemPrompt, 'tools', (register, _, provider) => {
      if (isPluginCalling()) return register(provider)
      return register((context) => {
        const live = provider(context)
        return { ...live, schemas: list(live.schemas, context) }
      })
    })
  })
  onService<Tools>('tools', (tools) =>
    wrap(tools, 'prepareScheduledExecution', (prepare, _, call) =>
      prepare(call.parent || settled.get(call.agent)?.has(call.name) ? call : { ...call, name: 'unknown' }),
    ),
  )
  aroundRewrites(async ({ tools: listed, ...shown }, rewrite) => ({ ...(await rewrite(shown)), tools: listed }))
}

/** A call that `isReachable` refuses fails as one to an unknown tool does. */
export function takeBatches(tools: Tools, isReachable: (name: string, batch: Batch) => boolean = () => true): void {
  wrap(tools, 'execute', async (execute, _, input) => {
    const batch = input as Batch
    const { calls, agent, signal } = batch
    const results = []
    for (const { id: callId, name, arguments: json } of calls) {
      const call = { callId, agent, signal, arguments: JSON.parse(json) as unknown }
      results.push({ callId, result: await execute({ ...call, name: isReachable(name, batch) ? name : 'unknown' }) })
    }
    return { results }
  })
}
