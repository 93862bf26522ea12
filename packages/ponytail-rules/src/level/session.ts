import {
  type Agent,
  type Context,
  hostHas,
  isSubagent,
  noteTopics,
  parentOf,
  projectSession,
  type SessionEvent,
  textOf,
  type UserMessage,
} from '@dsh-lean/core/internal'
import { PLUGIN, STOP_NOTE } from '../names.ts'
import { asLevel, type Level } from './levels.ts'

const STOP_PHRASE = /^\s*(?:stop\s+ponytail|normal\s+mode|(?:停止|关闭)\s*ponytail|(?:正常|普通)模式)[\s\p{P}~～]*$/iu

export function isStopMessage({ source, content }: Pick<UserMessage, 'source' | 'content'>): boolean {
  return source.kind === 'user' && content.every(({ type }) => type === 'text') && STOP_PHRASE.test(textOf(content))
}

/**
 * The first line of a reply that sets a level. The host logs nothing of a command's outcome but its text, and the
 * typed command does not say whether a project was there to take the level.
 */
const REPLY = /^Ponytail is (\w+) for this (session|project)\.(?:\n|$)/

/** The session's own level after a reply: `null` if the project took it, `undefined` if it is no such reply. */
function levelInReply(text = ''): Level | null | undefined {
  const [, level, scope] = REPLY.exec(text) ?? []
  return scope === 'project' ? null : asLevel(level)
}

/** The session's own level after an event: `null` for none, `undefined` if the event does not bear on it. */
export function levelAfter(event: SessionEvent): Level | null | undefined {
  if (event.type === 'command/done') return event.data.kind === 'success' ? levelInReply(event.data.text) : undefined
  if (event.type !== 'user/message') return undefined
  if (isStopMessage(event.data)) return 'off'
  const topics = noteTopics(event.data.source, STOP_NOTE)
  if (!topics) return undefined
  // The notes of release 0.1.0 have no topic, and are worded like a reply.
  if (topics.length === 0) return levelInReply(textOf(event.data.content))
  return topics.includes('project') ? null : 'off'
}

export interface SessionLevels {
  /** The session's own level. A subagent has that of the session it works for. */
  of(agent: Agent): Level | undefined
  /** Switches off ahead of the log: a message is logged only after its request has been assembled. */
  stop(agent: Agent): void
}

export function openSessionLevels(ctx: Context): SessionLevels {
  const logged = projectSession<{ level: Level | null; seq: number }>(ctx, {
    key: `${PLUGIN}/level`,
    version: 1,
    initial: { level: null, seq: -1 },
    onEvent(state, event) {
      const level = levelAfter(event)
      return level === undefined ? state : { level, seq: event.seq }
    },
  })
  const stoppedAt = new WeakMap<Agent, number>()

  function of(agent: Agent): Level | undefined {
    if (!hostHas(ctx, 'sessionState')) return undefined
    if (isSubagent(agent)) {
      const parent = parentOf(ctx, agent)
      return parent && of(parent)
    }
    const { level, seq } = logged(agent)
    return seq < (stoppedAt.get(agent) ?? -1) ? 'off' : (level ?? undefined)
  }

  return { of, stop: (agent) => void stoppedAt.set(agent, agent.session.seq) }
}
