import { classify } from '../../src/classify/classify.ts'
import { type Mode, MODES } from '../../src/modes.ts'

export type Labelled = Partial<Record<Mode, string[]>>

/** `right` and `wrong` are shares. Answering `weak` to a task is neither; guessing at an unclear message is wrong. */
export function score(set: Labelled) {
  const all = MODES.flatMap((label) => (set[label] ?? []).map((text) => ({ text, label, got: classify(text).mode })))
  const misses = all.filter(({ label, got }) => got !== label)
  const wrong = misses.filter(({ got }) => got !== 'weak')
  return { size: all.length, right: 1 - misses.length / all.length, wrong: wrong.length / all.length, misses }
}
