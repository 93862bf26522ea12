import {
  type Agent,
  type Context,
  hostHas,
  noteTopics,
  parseArgs,
  projectSession,
  topSessionOf,
} from '@dsh-lean/core/internal'
import { COMMAND, PLUGIN } from './names.ts'
import { subjectsOf, topicOf } from './topics.ts'

const VERBS = ['enable', 'disable', 'mode', 'use'] as const

/** A `/skills` command that succeeded and holds for its session. */
export interface Choice {
  verb: (typeof VERBS)[number]
  argument: string
  seq: number
}

/** What a session's log says about skills. */
interface Logged {
  choices: Choice[]
  /** The `seq` of the latest note on each topic, whether or not compaction has dropped it since. */
  notes: Record<string, number>
  firstActivation: number | null
  /** The `seq` at which the latest step began. */
  lastStep: number
}

export interface History {
  of(agent: Agent): Logged
  /** Oldest first, and the same array until another is made. A subagent follows the session that it was started from. */
  choices(agent: Agent): readonly Choice[]
  /** Whether the skill was ever brought up in the session that the user sees. */
  wasActivated(agent: Agent, alias: string): boolean
}

const BLANK: Logged = { choices: [], notes: {}, firstActivation: null, lastStep: -1 }

export function openHistory(ctx: Context): History {
  const read = projectSession<Logged>(ctx, {
    key: `${PLUGIN}/history`,
    version: 1,
    initial: BLANK,
    onEvent(logged, event) {
      if (event.type === 'step/start') return { ...logged, lastStep: event.seq }
      const topics = event.type === 'user/message' && noteTopics(event.data.source, PLUGIN)
      if (!topics) return logged
      const activates = subjectsOf('skill', topics).length > 0
      return {
        ...logged,
        notes: { ...logged.notes, ...Object.fromEntries(topics.map((topic) => [topic, event.seq])) },
        firstActivation: logged.firstActivation ?? (activates ? event.seq : null),
      }
    },
    onCommand(logged, { name, args, seq }) {
      const [word = '', argument] = name === COMMAND ? parseArgs(args).words : []
      const verb = VERBS.find((known) => known === word.toLowerCase())
      return verb && argument ? { ...logged, choices: [...logged.choices, { verb, argument, seq }] } : logged
    },
  })
  // `/skills doctor` must still answer on a host that keeps no such state.
  const of = (agent: Agent) => (hostHas(ctx, 'sessionState') ? read(agent) : BLANK)
  const ofTop = (agent: Agent) => of(topSessionOf(ctx, agent).agent ?? agent)
  return {
    of,
    choices: (agent) => ofTop(agent).choices,
    wasActivated: (agent, alias) => topicOf('skill', alias) in ofTop(agent).notes,
  }
}
