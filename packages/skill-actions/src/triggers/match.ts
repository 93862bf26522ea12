import { aliasOf } from '../format/names.ts'
import type { Skill } from '../format/skill.ts'
import type { View } from '../library/view.ts'
import { type Hit, indexKeywords, matchKeywords } from './keywords.ts'
import { matchPatterns, type Pattern } from './patterns.ts'
import { withoutFences, withoutInlineCode } from './prose.ts'

export interface Matches {
  /** The best hit of each skill, the winner first. */
  hits: Hit[]
  slow: Pattern[]
}

export function createMatcher(skills: readonly Skill[]): (message: string) => Matches {
  const keywords = indexKeywords(skills)
  const patterns = skills.flatMap((skill) => skill.patterns.map((pattern) => ({ skill, pattern })))
  return (message) => {
    if (skills.length === 0) return { hits: [], slow: [] }
    const prose = withoutInlineCode(withoutFences(message))
    const { hits, slow } = matchPatterns(patterns, prose)
    const ranked = [...matchKeywords(keywords, prose), ...hits].sort(byRank)
    return { hits: [...Map.groupBy(ranked, ({ skill }) => skill).values()].flatMap((own) => own.slice(0, 1)), slow }
  }
}

function byRank(a: Hit, b: Hit): number {
  const byName = Number(a.skill.alias > b.skill.alias) - Number(a.skill.alias < b.skill.alias)
  return b.skill.priority - a.skill.priority || b.length - a.length || byName
}

/** `/deploy` names a skill. So does a bare `daily-report`, but not a bare `deploy`, which is an everyday word. */
function namedIn(view: View, message: string): Skill[] {
  if (view.usable.size === 0) return []
  const text = withoutInlineCode(withoutFences(message).replace(/`([\w./-]{1,66})`/g, ' $1 '))
  const words = text.match(/[\w/\\]+(?:[.-][\w/\\]+)*/g) ?? []
  const names = words.filter((word) => /^\/|[._-]/.test(word)).map((word) => aliasOf(word.replace(/^\//, '')))
  return [...new Set(names)].flatMap((alias) => view.usable.get(alias)?.skill ?? [])
}

export interface Decision extends Matches {
  named: Skill[]
  /** The skills that the user named, or else the winner among the triggers. */
  chosen: Skill[]
}

const matchers = new WeakMap<View, ReturnType<typeof createMatcher>>()

export function decide(view: View, message: string): Decision {
  const match =
    matchers.get(view) ?? createMatcher(view.entries.filter(({ state }) => state === 'auto').map(({ skill }) => skill))
  matchers.set(view, match)
  const named = namedIn(view, message)
  const matches = match(message)
  return { ...matches, named, chosen: named.length > 0 ? named : matches.hits.slice(0, 1).map(({ skill }) => skill) }
}
