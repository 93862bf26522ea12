import { type Agent, foldSession } from '@dsh-lean/core/internal'
import { PLUGIN } from '../config.ts'
import type { Skill } from '../format/skill.ts'

/** The topic of each note that brings up this skill. */
export const topicOf = ({ alias }: Skill): string => `skill:${alias}`

/** The `seq` of the latest note on each topic, whether or not compaction has dropped it since. */
export const notesSent: (agent: Agent) => Map<string, number> = foldSession(
  () => new Map<string, number>(),
  (latest, event) => {
    if (event.type !== 'user/message') return
    const source: { kind: string; topics?: string[] } = event.data.source
    if (source.kind === PLUGIN) for (const topic of source.topics ?? []) latest.set(topic, event.seq)
  },
)

export function wasActivated(agent: Agent, skill: Skill): boolean {
  return notesSent(agent).has(topicOf(skill))
}

/** How many steps the model has answered, and the `seq` at which the latest step began. */
export const stepsOf: (agent: Agent) => { answered: number; latest: number } = foldSession(
  () => ({ answered: 0, latest: -1 }),
  (steps, event) => {
    if (event.type === 'assistant/message') steps.answered += 1
    if (event.type === 'step/start') steps.latest = event.seq
  },
)
