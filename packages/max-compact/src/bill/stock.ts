// An estimate of what the stock host would have been billed for the same replies.
import type { ByTokenKind } from '@dsh-lean/core/internal'
import { type Break, inputOf } from './breaks.ts'
import type { Step } from './replay.ts'

/** The log does not hold what the stock host would have sent, so today's assembly stands in for it. */
export interface Baseline {
  /** Estimated tokens of the stock host's tools, and of its system text. */
  toolTokens: number
  textTokens: number
  /** Our system text of today, and how many tokens shorter it is. */
  textDigest: string
  textSpared: number
}

/** A request's hits cover its prefix if they come to this share of our estimate of it. */
const COVERED = 0.8

/** The stock host's usage at each step. With nothing switched on, that is the step's own. */
export function stockUsage(
  steps: readonly Step[],
  breaks: readonly (Break | undefined)[],
  baseline: Baseline,
): ByTokenKind[] {
  let cached = 0
  /** What the provider still holds from before plan mode was last switched, and would hit on after a switch back. */
  let cachedInOtherMode = 0
  /** Copies of the system text that the stock host would have appended to the history. */
  let copies = 0
  return steps.map((step, index) => {
    const { usage, prefix, changes } = step
    const [previous, broken] = [steps[index - 1], breaks[index]]
    const prefixSpared = sparedOf(prefix, baseline)

    if (!previous || (broken && !isOurDoing(broken, step))) {
      cached = usage.hit + (usage.hit >= COVERED * prefix.tokens ? prefixSpared : 0)
      cachedInOtherMode = 0
    } else if (changes.guarded && !step.takesUpdates) {
      const held = changes.planMode ? cachedInOtherMode : 0
      cachedInOtherMode = changes.planMode ? cached : 0
      cached = held
    } else if (!broken) {
      cached += usage.hit - inputOf(previous.usage)
    }
    if (changes.compaction) copies = 0
    else if (previous && changes.guarded && step.takesUpdates) copies += 1
    if (step.isDetour) return { hit: 0, miss: 0, output: 0 }

    const input = Math.max(0, inputOf(usage) + prefixSpared + step.spared + copies * baseline.textTokens)
    const hit = Math.max(0, Math.min(cached, input))
    cached = input
    return { hit, miss: input - hit, output: usage.output }
  })
}

function sparedOf({ hasGateway, tokens, textDigest }: Step['prefix'], baseline: Baseline): number {
  if (hasGateway) return baseline.toolTokens + baseline.textTokens - tokens
  return textDigest === baseline.textDigest ? baseline.textSpared : 0
}

/** Behind the gateway, the list of tools changes only when we add one. */
function isOurDoing({ cause }: Break, { prefix }: Step): boolean {
  return cause.kind === 'setting' || (cause.kind === 'tools' && prefix.hasGateway)
}
