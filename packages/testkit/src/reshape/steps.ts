// What both later tool services have: tools settled before the assembly and out of its hooks' reach, and batches.
import { aroundRewrites } from './assembly.ts'
import { hostClass, isPluginCalling, wrap } from './patch.ts'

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
}

export interface Batch {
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
}

interface StepContext {
  agent?: Agent
  signal?: AbortSignal
}

interface SystemPrompt {
  ctx: { get(name: 'tools'): Tools }
  assemble(context: StepContext): unknown
  tools(provider: (context: never) => { schemas: Tool[] }): unknown
}

export const tools: Tools = await hostClass('dsh-tools', 'ToolRuntime')
const systemPrompt = await hostClass<SystemPrompt>('dsh-system-prompt', 'SystemPrompt')

export const visibleTo = (service: Tools, agent: Agent): Tool[] => [...service.view(agent).visible.values()]

/** The one tool that comes with a condition. It arrives unannounced. */
export function isOffered(agent: Agent, { name }: Tool): boolean {
  return name !== 'exit_plan_mode' || agent.session.log.some(({ type }) => type === 'plan/mode')
}

/** Adds what `settle` returns to the assembly of each step, and has the host's own tool provider go by it. */
export function settleSteps<Step extends object>(
  settle: (service: Tools, agent: Agent) => Step,
  list: (live: Tool[], context: Partial<Step> & { agent: Agent }) => Tool[],
): void {
  wrap(systemPrompt, 'assemble', (assemble, { ctx }, context) =>
    assemble(
      context.agent && !isPluginCalling() ? { ...context, ...settle(ctx.get('tools'), context.agent) } : context,
    ),
  )
  wrap(systemPrompt, 'tools', (register, _, provider) => {
    if (isPluginCalling()) return register(provider)
    return register((context) => {
      const live = provider(context)
      return { ...live, schemas: list(live.schemas, context) }
    })
  })
  aroundRewrites(async ({ tools: listed, ...shown }, rewrite) => ({ ...(await rewrite(shown)), tools: listed }))
}

/** A call that `isReachable` refuses fails as one to an unknown tool does. */
export function takeBatches(isReachable: (name: string, batch: Batch) => boolean = () => true): void {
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
