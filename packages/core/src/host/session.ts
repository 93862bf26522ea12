import type { Agent, Context, SessionEvent, ToolSchema } from './types.ts'

type Session = Agent['session']

function eventsFrom(
  session: Session & { snapshotEvents?: (from: number) => readonly SessionEvent[] },
  seq: number,
): readonly SessionEvent[] {
  return session.snapshotEvents?.(seq) ?? session.events.slice(seq)
}

/**
 * State derived from a session's own log, so that resume, fork and compaction keep it.
 * Each event is applied once, when the state is next read.
 */
export function foldSession<State>(
  initial: () => State,
  apply: (state: State, event: SessionEvent) => void,
): (agent: Pick<Agent, 'session'>) => State {
  const folds = new WeakMap<Session, { state: State; applied: number }>()
  return ({ session }) => {
    const fold = folds.get(session) ?? { state: initial(), applied: 0 }
    folds.set(session, fold)
    if (fold.applied === session.seq) return fold.state
    for (const event of eventsFrom(session, fold.applied)) {
      fold.applied += 1
      apply(fold.state, event)
    }
    return fold.state
  }
}

/** Whether the model still sees the message logged at `seq`: compaction and pruning have not replaced it. */
export function isInHistory(agent: Agent, seq: number): boolean {
  return agent.session.surface.nodes.includes(seq)
}

/** The tools of the session's latest request, from before a restart too. */
export function lastSentTools(agent: Agent): readonly ToolSchema[] {
  return agent.session.requestHeader()?.tools ?? []
}

/** Whether the tools or system text of the session's latest request hold `word`; `undefined` before its first. */
export function lastPrefixMentions(agent: Agent, word: string): boolean | undefined {
  const header = agent.session.requestHeader()
  if (!header) return undefined
  // Later hosts keep the system text in messages, not in the header.
  const system = header.system ?? agent.session.deriveMessages().filter(({ role }) => role === 'system')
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

/** Whether the session began with another's history. */
export function isForked(agent: Agent): boolean {
  const header: Session['header'] & { isSeeded?: boolean } = agent.session.header
  return header.isSeeded ?? (header.seedLength ?? 0) > 0
}

export function workspaceOf(agent: Agent): string {
  return agent.session.header.cwd ?? process.cwd()
}

export function presetOf(ctx: Context, agent: Agent): string | undefined {
  return ctx.get('agentPresets')?.composedPreset(agent.ctx)
}
