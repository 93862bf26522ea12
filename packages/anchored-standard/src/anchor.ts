import { rememberRecent } from '@dsh-lean/core/internal'
import { classify, type Verdict } from './classify/classify.ts'
import type { History } from './history.ts'
import type { Mode } from './modes.ts'

export interface Anchor {
  mode: Mode
  overridden: boolean
  /** What the classifier made of the first message, once there is one. */
  verdict?: Verdict
}

/** Every step of every live session asks again. */
const verdictOn = rememberRecent(64, classify)

/** The session's anchor. `entering` is a message of the user that the log does not hold yet. */
export function anchorOf({ override, firstMessage }: History, entering?: string): Anchor {
  const message = firstMessage ?? entering
  const verdict = message === undefined ? undefined : verdictOn(message)
  return { mode: override ?? verdict?.mode ?? 'weak', overridden: override !== null, verdict }
}
