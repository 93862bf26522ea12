import type { Session, SessionEvent, SessionId } from '@deepseek-ai/dsh-session'
import type { Context } from './types.ts'

/** A session's log, leased from the host's `sessionQuery`. */
interface Observation extends Pick<Session, 'header' | 'inheritedEventCount'>, Disposable {
  events: SessionEvent[]
}

interface SessionQuery {
  observeSession(id: SessionId, options: { projectionMode: 'none' }): Promise<Observation>
}

/**
 * A session for projections to read, such as a subagent's. One that is not loaded is rebuilt from its stored log,
 * apart from the host's list of sessions, so that nothing resumes and nothing is written.
 */
export async function sessionById(ctx: Context, sessionId: string): Promise<Session> {
  const [id, sessions] = [sessionId as SessionId, ctx.get('sessions')]
  const loaded = sessions?.get(id)
  if (loaded) return loaded
  const query = ctx.get('sessionQuery') as SessionQuery | undefined
  if (!sessions || !query) throw new Error('this DSH cannot read stored sessions')
  const stored = await query.observeSession(id, { projectionMode: 'none' })
  try {
    const { events, header: meta, inheritedEventCount } = stored
    const options = { seed: [...events], meta, inheritedEventCount, eventState: 'shared-frozen' as const }
    return sessions.get(id) ?? sessions.prepare(id, options)
  } finally {
    stored[Symbol.dispose]()
  }
}
