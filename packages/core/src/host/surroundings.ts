import type { Agent, Context } from './types.ts'

/** Whether a page can be shown: the services that `serveRpc` needs are there. */
export function hasWebUi(ctx: Context): boolean {
  return ctx.get('connection') !== undefined && ctx.get('webServer') !== undefined
}

/** The session that the user sees: the agent's own, or for a subagent the one that it was started from. */
export function topSessionOf(ctx: Context, agent: Agent): { id: string; agent?: Agent } {
  const { id, origin, parentSession } = agent.session.header
  if (origin !== 'subagent' || parentSession === undefined) return { id, agent }
  const parent = ctx.get('agents')?.get(parentSession)
  return parent ? topSessionOf(ctx, parent) : { id: parentSession }
}

/** The file that holds the host's API keys, wherever its row puts it. */
export function credentialsFile(ctx: Context): string | undefined {
  const provider = ctx.get('credentials') as { spec?: { filename?: string } } | undefined
  return provider?.spec?.filename
}
