import { finishesWithin } from '../deadline.ts'
import type { Skill } from '../format/skill.ts'
import type { Hit } from './keywords.ts'

export interface Pattern {
  skill: Skill
  pattern: RegExp
}

const SLICE_MS = 100
const MAX_SLICES = 8

/** Tries each pattern. One that uses up a whole time slice alone is passed over, and returned as `slow`. */
export function matchPatterns(patterns: readonly Pattern[], prose: string): { hits: Hit[]; slow: Pattern[] } {
  const hits: Hit[] = []
  const slow: Pattern[] = []
  let next = 0
  function tryTheRest() {
    for (let entry = patterns[next]; entry; entry = patterns[(next += 1)]) {
      const found = entry.pattern.exec(prose)
      if (found)
        hits.push({ skill: entry.skill, trigger: String(entry.pattern), length: found[0].replace(/\s/g, '').length })
    }
  }

  for (let slice = 0; slice < MAX_SLICES && next < patterns.length; slice += 1) {
    const first = next
    if (!finishesWithin(SLICE_MS, tryTheRest) && next === first) slow.push(...patterns.slice(next, (next += 1)))
  }
  return { hits, slow: [...slow, ...patterns.slice(next)] }
}
