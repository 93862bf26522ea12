import {
  type Agent,
  type Context,
  foldSession,
  isSubagent,
  parentOf,
  type SessionEvent,
  t,
  type Text,
  textOf,
  type UserMessage,
} from '@dsh-lean/core/internal'
import { asLevel, type Level } from './levels.ts'

/**
 * The first line of a reply that sets a level, and the log's record of it: the typed command alone does not say
 * whether a project was there to take the level. The English is a stored format, so `RECEIPT` must always read it.
 */
export function receipt(level: Level, scope: 'session' | 'project'): Text {
  return t(
    `Ponytail is ${level} for this ${scope}.`,
    `${scope === 'session' ? '本会话' : '本项目'}的 Ponytail 级别：${level}。`,
  )
}

const RECEIPT = /^Ponytail is (\w+) for this (session|project)\.(?:\n|$)/

/** The source kind of the note that holds a stop phrase's receipt. */
export const STOP_NOTE = 'ponytail-stop'

const STOP_PHRASE = /^\s*(?:stop\s+ponytail|normal\s+mode|(?:停止|关闭)\s*ponytail|(?:正常|普通)模式)[\s\p{P}~～]*$/iu

export function isStopMessage({ source, content }: Pick<UserMessage, 'source' | 'content'>): boolean {
  return source.kind === 'user' && content.every(({ type }) => type === 'text') && STOP_PHRASE.test(textOf(content))
}

/** What an event makes of the session's own level, if it bears on it. */
function changeIn(event: SessionEvent): { level?: Level } | undefined {
  if (event.type === 'command/done') return event.data.kind === 'success' ? readReceipt(event.data.text) : undefined
  if (event.type !== 'user/message') return undefined
  const kind: string = event.data.source.kind
  if (kind === STOP_NOTE) return readReceipt(textOf(event.data.content))
  return isStopMessage(event.data) ? { level: 'off' } : undefined
}

function readReceipt(text = ''): { level?: Level } | undefined {
  const [, level, scope] = RECEIPT.exec(text) ?? []
  if (!scope) return undefined
  return scope === 'session' ? { level: asLevel(level) } : {}
}

export interface SessionLevels {
  /** The session's own level. A subagent has that of the session it works for. */
  of(agent: Agent): Level | undefined
  /** Switches off ahead of the log: a message is logged only after its request has been assembled. */
  stop(agent: Agent): void
}

export function openSessionLevels(ctx: Context): SessionLevels {
  const logged = foldSession<{ level?: Level }>(
    () => ({}),
    (state, event) => {
      const change = changeIn(event)
      if (change) state.level = change.level
    },
  )

  function of(agent: Agent): Level | undefined {
    if (!isSubagent(agent)) return logged(agent).level
    const parent = parentOf(ctx, agent)
    return parent && of(parent)
  }

  return {
    of,
    stop(agent) {
      logged(agent).level = 'off'
    },
  }
}
