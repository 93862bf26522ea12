import type { Agent, Context } from './types.ts'

/** Whether the model of the session's latest request takes a new tool in its history, so that the prefix stays cached. */
export async function takesAddedTools(ctx: Context, agent: Agent): Promise<boolean> {
  const config = agent.session.requestHeader()?.config
  if (!config) return false
  try {
    return (await ctx.get('llm')?.resolveModelInfo(config.provider, config.model))?.toolUpdate !== undefined
  } catch {
    // The provider is gone, which the host reports itself.
    return false
  }
}
