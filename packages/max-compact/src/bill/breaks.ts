// The provider's usage says whether a request missed the cache; the log says why.
import type { ByTokenKind } from '@dsh-lean/core/internal'
import { PLUGIN } from '../names.ts'
import { isGateway } from '../tool-names.ts'
import type { Step } from './replay.ts'

export type Cause =
  | { kind: 'planMode' | 'compaction' | 'rewrite' | 'effort' | 'unknown' }
  | { kind: 'model'; model: string }
  | { kind: 'setting'; command?: string }
  | { kind: 'tools' | 'sections'; names: string[] }
  | { kind: 'idle'; minutes: number }

export interface Break {
  /** Tokens that had been sent before and were billed as new again. */
  tokens: number
  cause: Cause
}

/** The name of the section that a paragraph of system text came from, by the paragraph's digest. */
export type SectionOf = (paragraph: string) => string | undefined

/** Providers cache in blocks, so the last few hundred tokens of a request may miss with nothing changed. */
const BLOCK_SLACK = 512
/** The shortest time for which common providers keep a prefix. */
const IDLE_MINUTES = 5

export const inputOf = ({ hit, miss }: ByTokenKind): number => hit + miss

/** The break at each step, where there is one. */
export function findBreaks(steps: readonly Step[], sectionOf: SectionOf): (Break | undefined)[] {
  const caching = new Set(steps.filter(({ usage }) => usage.hit > 0).map(({ model }) => model))
  return steps.map((step, index) => {
    const previous = steps[index - 1]
    if (!previous) return undefined
    const [before, now] = [inputOf(previous.usage), inputOf(step.usage)]
    const hasShrunk = now < before || step.changes.rewrite
    const tokens = Math.min(before, hasShrunk ? now - step.fresh : now) - step.usage.hit
    if (tokens <= BLOCK_SLACK) return undefined
    const cause = causeOf(previous, step, sectionOf)
    // A provider that never reports a hit may have no cache to break.
    return cause.kind === 'unknown' && !caching.has(step.model) ? undefined : { tokens, cause }
  })
}

/** Where several things changed, the one that would have missed the cache whatever the others did, or that led to them. */
function causeOf(previous: Step, { model, time, prefix, changes }: Step, sectionOf: SectionOf): Cause {
  if (model !== previous.model) return { kind: 'model', model }
  if (changes.compaction) return { kind: 'compaction' }

  const sections = [...new Set(changes.paragraphs.flatMap((paragraph) => sectionOf(paragraph) ?? []))]
  const changedText = changes.paragraphs.length > 0
  if (changes.setting && (changedText || changes.tools.length > 0)) return { kind: 'setting', command: changes.setting }
  // A setting that was changed in another session, or in the form, leaves no command in this log.
  const changedGateway = prefix.hasGateway !== previous.prefix.hasGateway || changes.tools.some(isGateway)
  if (changedGateway || sections.some((name) => name.startsWith(`${PLUGIN}:`))) return { kind: 'setting' }
  if (changedText && changes.planMode) return { kind: 'planMode' }
  if (changes.tools.length > 0) return { kind: 'tools', names: [...new Set(changes.tools)] }
  if (changedText) return { kind: 'sections', names: sections }
  if (changes.rewrite) return { kind: 'rewrite' }
  if (changes.effort) return { kind: 'effort' }
  const minutes = Math.floor((time - previous.time) / 60_000)
  return minutes >= IDLE_MINUTES ? { kind: 'idle', minutes } : { kind: 'unknown' }
}
