// The one record of what a session's model has seen. It is derived from the host's own events, so resume, fork and
// compaction keep it. What we told the model is logged as topics: in a search's `meta`, a refusal's `error.reason`
// and a note's `source.topics`.
import { hash } from 'node:crypto'
import {
  type Agent,
  type Context,
  type FinishedCommand,
  isInHistory,
  lastSentTools,
  noteTopics,
  parseArgs,
  projectSession,
  type SessionEvent,
  textOf,
  type ToolSchema,
} from '@dsh-lean/core/internal'
import { z } from 'zod'
import { COMMAND, PLUGIN } from './names.ts'
import { CALL, DISCOVER, matching } from './tool-names.ts'

export const digestOf = (text: string): string => hash('sha256', text).slice(0, 8)

/** A text's topic holds its digest, so a text that a server has changed is news again. */
export const topics = {
  manual: (tool: string, line: string): string => `manual ${tool} ${digestOf(line)}`,
  guidance: (line: string): string => `guidance ${digestOf(line)}`,
  refusal: (tool: string, input: unknown): string => `refused ${digestOf(JSON.stringify([tool, input]))}`,
}

/** The `meta` of a search's result. */
export const SearchMeta = z.object({ version: z.literal(1), found: z.array(z.string()), topics: z.array(z.string()) })
export type SearchMeta = z.output<typeof SearchMeta>

/** The error code of a call that was held back so that the model could read the tool's manual first. */
export const READ_FIRST = 'MC_READ_FIRST'

export interface Seen {
  /** The tools of the latest request. */
  lastTools: readonly ToolSchema[]
  /** The deferred tools that the session has found or called, and not released. */
  activated: readonly string[]
  /** Whether the text of this topic is still in the model's history. */
  canRead(topic: string): boolean
  /** Whether it ever was. */
  wasTold(topic: string): boolean
  /** Of the newest request, hits and misses, as the provider reported them. */
  inputTokens: number
}

interface State {
  /** The names in the latest request, if it had the gateway. */
  listed: string[] | null
  activated: string[]
  /** The `seq` at which each topic was last logged. */
  told: Record<string, number>
  /** The tool of each search and each call of an unlisted tool that has not ended, by call id. */
  running: Record<string, string>
  inputTokens: number
}

export const SESSION_RECORD = {
  key: `${PLUGIN}/seen`,
  version: 1,
  initial: { listed: null, activated: [], told: {}, running: {}, inputTokens: 0 } as State,
  onEvent,
  onCommand,
}

export function projectSeen(ctx: Context): (agent: Agent) => Seen {
  const stateOf = projectSession(ctx, SESSION_RECORD)
  return (agent) => {
    const { activated, told, inputTokens } = stateOf(agent)
    return {
      lastTools: lastSentTools(agent),
      activated,
      canRead: (topic) => isInHistory(agent, told[topic] ?? -1),
      wasTold: (topic) => Object.hasOwn(told, topic),
      inputTokens,
    }
  }
}

function onEvent(state: State, event: SessionEvent): State {
  switch (event.type) {
    case 'request/header': {
      const names = event.data.header.tools?.map(({ name }) => name) ?? []
      return { ...state, listed: names.includes(DISCOVER) ? names : null }
    }
    case 'assistant/message': {
      if (!event.data.usage) return state
      const { inputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = event.data.usage
      return { ...state, inputTokens: inputTokens + cacheReadTokens + cacheWriteTokens }
    }
    case 'user/message': {
      const noted = noteTopics(event.data.source, PLUGIN)
      if (!noted) return state
      const isOld = noted.some((topic) => /^manual \S+$/.test(topic))
      return learn(state, event.seq, isOld ? readOldText(textOf(event.data.content)).topics : noted)
    }
    case 'tool/call': {
      const { callId, name, arguments: json } = event.data
      const tool = name === CALL ? (wrappedName(json) ?? name) : name
      const isFollowed = tool === DISCOVER || state.listed?.includes(tool) === false
      return isFollowed ? { ...state, running: { ...state.running, [callId]: tool } } : state
    }
    case 'tool/result':
      return afterResult(state, event)
    default:
      return state
  }
}

function afterResult(state: State, { seq, data }: Extract<SessionEvent, { type: 'tool/result' }>): State {
  const { [data.message.source.callId]: tool, ...running } = state.running
  if (tool === undefined) return state
  const ended = { ...state, running }
  const oldText = () => readOldText(textOf(data.message.content))
  if (tool === DISCOVER) {
    const { found, topics: told } = SearchMeta.safeParse(data.meta).data ?? oldText()
    return learn(ended, seq, told, found)
  }
  if (data.error?.code === READ_FIRST) return learn(ended, seq, data.error.reason?.split('\n') ?? [], [tool])
  // Only a tool's own manual counts, not other output that looks like one.
  const old = oldText()
  return learn(ended, seq, old.found[0] === tool ? old.topics : [], [tool])
}

function learn(state: State, seq: number, told: readonly string[], activated: string[] = []): State {
  return {
    ...state,
    activated: [...new Set([...state.activated, ...activated])],
    told: { ...state.told, ...Object.fromEntries(told.map((topic) => [topic, seq])) },
  }
}

/** `/mc lazy release` and `reset` store nothing: the host's record of the command is the state. */
function onCommand(state: State, { name, args }: FinishedCommand): State {
  const [group, verb, ...patterns] = parseArgs(args.toLowerCase()).words
  if (name !== COMMAND || group !== 'lazy' || (verb !== 'release' && verb !== 'reset')) return state
  const released = verb === 'reset' ? state.activated : matching(patterns, state.activated)
  const isKept = ([topic]: [string, number]) => !released.some((tool) => topic.startsWith(`manual ${tool} `))
  return {
    ...state,
    activated: state.activated.filter((tool) => !released.includes(tool)),
    told: Object.fromEntries(Object.entries(state.told).filter(isKept)),
  }
}

function wrappedName(json: string): string | undefined {
  try {
    return z.object({ name: z.string() }).parse(JSON.parse(json)).name
  } catch {
    return undefined
  }
}

/** Release 0.1.0 logged no topics, so its manuals and guidance are known by the form of their lines. */
function readOldText(text: string): Pick<SearchMeta, 'found' | 'topics'> {
  const lines = [...text.matchAll(/^(?:\{"name":"([^"]+)","description":"[^\n]*\}|Guidance: [^\n]*)$/gm)]
  return {
    found: lines.flatMap(([, tool]) => tool ?? []),
    topics: lines.map(([line, tool]) => (tool === undefined ? topics.guidance(line) : topics.manual(tool, line))),
  }
}
