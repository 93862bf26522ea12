import type { Agent } from '@dsh-lean/core/internal'
import { classify, type Verdict } from './classify/classify.ts'
import { historyOf } from './history.ts'
import type { Mode } from './modes.ts'

export interface Anchor {
  mode: Mode
  overridden: boolean
  /** What the classifier made of the first message, once there is one. */
  verdict?: Verdict
}

const verdicts = new WeakMap<Agent, { message: string; verdict: Verdict }>()

/** The session's anchor. `entering` is a message of the user that the log does not hold yet. */
export function anchorOf(agent: Agent, entering?: string): Anchor {
  const { override, firstMessage: message = entering } = historyOf(agent)
  if (message !== undefined && verdicts.get(agent)?.message !== message) {
    verdicts.set(agent, { message, verdict: classify(message) })
  }
  const verdict = message === undefined ? undefined : verdicts.get(agent)?.verdict
  return { mode: override ?? verdict?.mode ?? 'weak', overridden: override !== undefined, verdict }
}
