import {
  type Agent,
  type Context,
  parseArgs,
  projectSession,
  type SessionEvent,
  taskContentOf,
  textOf,
} from '@dsh-lean/core/internal'
import { type Mode, MODES } from './modes.ts'
import { COMMAND, PLUGIN } from './names.ts'

/** What a session's log says up to its first reply. Nothing after that changes the anchor. */
export interface History {
  /** What the user first said; empty if something else, such as a goal, began the session. */
  firstMessage: string | null
  override: Mode | null
  planning: boolean
  /** The host loaded a skill that the user named. */
  skillInvoked: boolean
  /** The latest command that is not ours, and whether it has queued a message in the user's name. */
  command: { name: string; spoke: boolean } | null
  /** The latest request, which is the first or a retry of it. */
  request: { model: string; tools: string[] } | null
  /** The `seq` of the model's first reply. */
  repliedAt: number | null
  /** A request has followed that reply. */
  wentOn: boolean
  /** Messages as they were typed, by id. Hooks may reword one between the inbox and the log. */
  typed: Record<string, string>
}

export type HistoryOf = (agent: Agent) => History

const BLANK: History = {
  firstMessage: null,
  override: null,
  planning: false,
  skillInvoked: false,
  command: null,
  request: null,
  repliedAt: null,
  wentOn: false,
  typed: {},
}

export function projectHistory(ctx: Context): HistoryOf {
  return projectSession(ctx, {
    key: `${PLUGIN}/history`,
    version: 1,
    initial: BLANK,
    onEvent(history, event) {
      const change = history.repliedAt === null ? changeBy(event, history) : changeAfterReply(event, history)
      return change ? { ...history, ...change } : history
    },
    onCommand(history, { name, args }) {
      const word = name === COMMAND && history.repliedAt === null && parseArgs(args).words[0]?.toLowerCase()
      const override = MODES.find((mode) => mode === word) ?? null
      return override || word === 'auto' ? { ...history, override } : history
    },
  })
}

function changeAfterReply({ type }: SessionEvent, { wentOn }: History): Partial<History> | undefined {
  return !wentOn && type === 'request/header' ? { wentOn: true } : undefined
}

function changeBy(event: SessionEvent, history: History): Partial<History> | undefined {
  switch (event.type) {
    case 'agent/inbox/spliced': {
      const { inserted } = event.data
      // A message from the composer carries the id of its API call.
      const spoke = inserted.some(({ source }) => source.kind === 'user' && !('rpcId' in source))
      return {
        typed: {
          ...history.typed,
          ...Object.fromEntries(inserted.map((message) => [message.id, textOf(taskContentOf(message) ?? [])])),
        },
        command: history.command && spoke ? { ...history.command, spoke } : history.command,
      }
    }
    case 'user/message': {
      const { id, source } = event.data
      const task = taskContentOf(event.data)
      if (task) return { firstMessage: history.firstMessage ?? history.typed[id] ?? textOf(task) }
      return (source.kind as string) === 'skill-invocation' ? { skillInvoked: true } : undefined
    }
    case 'request/header': {
      const { config, tools = [] } = event.data.header
      const request = { model: config.model, tools: tools.map(({ name }) => name) }
      return { firstMessage: history.firstMessage ?? '', request }
    }
    case 'command/run': {
      const { name, args = '' } = event.data
      // Typed during a turn, /plan is logged as `plan/mode` only after the next prompt is assembled.
      if (name === 'plan' && args.trim() !== 'off') return { planning: true }
      return name === COMMAND || history.command?.spoke ? undefined : { command: { name, spoke: false } }
    }
    case 'tool/call':
    case 'assistant/message':
      return { repliedAt: event.seq, typed: {} }
    default: {
      const { type, data }: { type: string; data: object } = event
      return type === 'plan/mode' ? { planning: 'active' in data && data.active === true } : undefined
    }
  }
}
