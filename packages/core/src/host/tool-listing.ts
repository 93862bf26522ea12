import type { Agent, AssembleContext, Context, ToolSchema } from './types.ts'

/** What later hosts add to the tool service. */
interface LaterTools {
  getAll?(agent: Agent): readonly ToolSchema[]
  definitions?(agent: Agent, toolSet?: object): readonly ToolSchema[]
  selectExecutor?(agent: Agent): { describe(tools: []): { schemas: readonly ToolSchema[] } }
}

/** Later hosts settle a step's tools before its assembly: by conditions in a `toolSet`, or as a fixed `toolStep`. */
type StepContext = AssembleContext & { toolSet?: object; toolStep?: { declarations: readonly ToolSchema[] } }

/** The tools that the agent's masks let through, and Code Mode's `run_code`. */
export function liveTools(ctx: Context, agent: Agent): readonly ToolSchema[] {
  const tools: Context['tools'] & LaterTools = ctx.tools
  const registered = tools.getAll?.(agent) ?? tools.definitions?.(agent) ?? tools.schemas(agent)
  // Where an executor supplies `run_code`, no listing has it.
  return [...registered, ...(tools.selectExecutor?.(agent).describe([]).schemas ?? [])]
}

export interface StepTools {
  /** The host's own objects, which stay the same from step to step while the tools do. */
  admitted: readonly ToolSchema[]
  /** Names of registered tools whose condition does not hold, such as `exit_plan_mode` outside plan mode. */
  withheld: ReadonlySet<string>
}

/** What the host settled for the step that is being assembled, if it does so. */
export function stepTools(ctx: Context, agent: Agent, { toolSet, toolStep }: StepContext): StepTools | undefined {
  const tools: Context['tools'] & LaterTools = ctx.tools
  if (toolStep) return { admitted: toolStep.declarations, withheld: new Set() }
  if (!toolSet || !tools.definitions) return undefined
  const admitted = tools.definitions(agent, toolSet)
  const withheld = new Set(tools.definitions(agent)).difference(new Set(admitted))
  return { admitted, withheld: new Set(withheld.values().map(({ name }) => name)) }
}

/** The host lists a `toolStep` whatever the masks. Until the result is called, it lists the live tools. */
export function detachStep(context: StepContext): () => void {
  const { toolStep } = context
  if (!toolStep) return () => {}
  context.toolStep = undefined
  return () => void (context.toolStep = toolStep)
}

/** Later hosts list one such tool in place of an MCP server's own, and their system text tells the model to call it. */
export function isToolLoader(name: string): boolean {
  return /^mcp__.+__load_tools$/.test(name)
}

/** The host's Auto review fails a call unless the request listed its tool. */
export function isUnderAutoReview(ctx: Context, agent: Agent): boolean {
  const presets = ctx.get('permissionPresets') as { current?(session: Agent['session']): string } | undefined
  return presets?.current?.(agent.session) === 'auto'
}
