import { hostHas } from './features.ts'
import type { Agent, ContentBlock, Context, ToolSchema, UserMessage } from './types.ts'

/** Whether the model still sees the message logged at `seq`: compaction and pruning have not replaced it. */
export function isInHistory(agent: Agent, seq: number): boolean {
  return (agent.session.surface.nodes as readonly number[]).includes(seq)
}

/** The tools of the session's latest request, from before a restart too. */
export function lastSentTools(agent: Agent): readonly ToolSchema[] {
  return agent.session.requestHeader()?.tools ?? []
}

/** Whether the tools or system text of the session's latest request hold `word`; `undefined` before its first. */
export function lastPrefixMentions(agent: Agent, word: string): boolean | undefined {
  const header = agent.session.requestHeader()
  if (!header) return undefined
  const system = agent.session.deriveMessages().filter(({ role }) => role === 'system')
  return JSON.stringify([header.tools, system]).includes(word)
}

export function isSubagent(agent: Agent): boolean {
  return agent.session.header.origin === 'subagent'
}

/** The agent that spawned this subagent, while it is loaded. */
export function parentOf(ctx: Context, agent: Agent): Agent | undefined {
  const { parentSession } = agent.session.header
  return parentSession && ctx.get('agents')?.get(parentSession)
}

/** What a message says if it can set a session's task. Later hosts send a subagent's as its parent's, behind a heading. */
export function taskContentOf({ source, content }: UserMessage): readonly ContentBlock[] | undefined {
  if (source.kind === 'user') return content
  return (source.kind as string) === 'agent-message' ? content.slice(1) : undefined
}

/** Whether the session began with another's history. */
export function isForked(agent: Agent): boolean {
  return agent.session.header.isSeeded
}

/** The folder that the user opened the session in. It never changes. */
export function workspaceOf(agent: Agent): string {
  return agent.session.header.cwd ?? process.cwd()
}

/** The folder inside which the host's sandbox lets the session write. On later hosts it follows the session into a worktree. */
export function writeRootOf(ctx: Context, agent: Agent): string {
  return ctx.get('sandboxPolicy')?.resolve({ session: agent.session }).workspaceRoot ?? workspaceOf(agent)
}

/** Where the host's `read` starts a relative path. The model can move it, out of the workspace too. */
export function workingDirectoryOf(ctx: Context, agent: Agent): string {
  return (hostHas(ctx, 'workingDirectory') && ctx.get('workingDirectory')?.get(agent.session)) || workspaceOf(agent)
}

export function presetOf(ctx: Context, agent: Agent): string | undefined {
  return hostHas(ctx, 'presets') ? ctx.get('agentPresets')?.composedPreset(agent.ctx) : undefined
}
