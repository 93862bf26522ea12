import { type Agent, foldSession, parseArgs, type SessionEvent, textOf } from '@dsh-lean/core/internal'
import { COMMAND, type Mode, MODES } from './modes.ts'

/** What a session's log says up to its first reply. Nothing after that changes the anchor. */
export interface History {
  /** What the user first said; empty if something else, such as a goal, began the session. */
  firstMessage?: string
  override?: Mode
  planning: boolean
  /** A skill's instructions have entered the conversation. */
  skillLoaded: boolean
  /** The latest request, which is the first or a retry of it. */
  request?: { model: string; tools: string[] }
  replied: boolean
  /** Messages as they were typed, by id. Hooks may reword one between the inbox and the log. */
  typed: Map<string, string>
  /** What `/anchor` commands that have not finished ask for, by command id. */
  asked: Map<string, Mode | undefined>
}

/** The host's `/<skill>`, and a trigger of the skill-actions plugin. */
const SKILL_SOURCES = ['skill-invocation', 'skill-actions']

export const historyOf: (agent: Agent) => Readonly<History> = foldSession<History>(
  () => ({ planning: false, skillLoaded: false, replied: false, typed: new Map(), asked: new Map() }),
  (history, event) => {
    if (!history.replied) record(history, event)
  },
)

function record(history: History, event: SessionEvent): void {
  switch (event.type) {
    case 'agent/inbox/spliced':
      for (const { id, content } of event.data.inserted) history.typed.set(id, textOf(content))
      return
    case 'user/message': {
      const { id, source, content } = event.data
      if (source.kind === 'user') history.firstMessage ??= history.typed.get(id) ?? textOf(content)
      if (SKILL_SOURCES.includes(source.kind)) history.skillLoaded = true
      return
    }
    case 'request/header': {
      const { config, tools = [] } = event.data.header
      history.firstMessage ??= ''
      history.request = { model: config.model, tools: tools.map(({ name }) => name) }
      return
    }
    case 'command/run':
      return recordCommand(history, event.data)
    case 'command/done':
      if (event.data.kind === 'success' && history.asked.has(event.data.commandId)) {
        history.override = history.asked.get(event.data.commandId)
      }
      return
    case 'tool/call':
    case 'assistant/message':
      history.replied = true
      history.typed.clear()
      return
    default: {
      const { type, data }: { type: string; data: object } = event
      if (type === 'plan/mode') history.planning = 'active' in data && data.active === true
    }
  }
}

function recordCommand(history: History, { name, args = '', commandId }: SessionEvent<'command/run'>['data']): void {
  // Typed during a turn, /plan is logged as `plan/mode` only after the next prompt is assembled.
  if (name === 'plan' && args.trim() !== 'off') history.planning = true
  if (name !== COMMAND) return
  const word = parseArgs(args).words[0]?.toLowerCase()
  const mode = MODES.find((known) => known === word)
  if (mode || word === 'auto') history.asked.set(commandId, mode)
}
