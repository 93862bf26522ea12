import { rememberFor } from '@dsh-lean/core/internal'
import { aliasOf } from '../format/names.ts'
import type { Skill } from '../format/skill.ts'
import { skillsIn, type View } from '../library/view.ts'
import { type Hit, indexKeywords, type KeywordIndex, matchKeywords } from './keywords.ts'
import { matchPatterns, type Pattern } from './patterns.ts'
import { excerpt, withoutInlineCode, withoutUrls } from './prose.ts'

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
    const prose = withoutInlineCode(excerpt(message))
    const { hits, slow } = matchPatterns(patterns, prose)
    const ranked = [...keywordHits(keywords, prose), ...hits].sort(byRank)
    return { hits: [...Map.groupBy(ranked, ({ skill }) => skill).values()].flatMap((own) => own.slice(0, 1)), slow }
  }
}

/** Only a keyword that is written like an address, such as `youtube.com`, is looked for inside URLs. */
function keywordHits(keywords: KeywordIndex, prose: string): Hit[] {
  const words = withoutUrls(prose)
  const inUrls = words === prose ? [] : matchKeywords(keywords, prose).filter(({ trigger }) => /[./]/.test(trigger))
  return [...matchKeywords(keywords, words), ...inUrls]
}

function byRank(a: Hit, b: Hit): number {
  const byName = Number(a.skill.alias > b.skill.alias) - Number(a.skill.alias < b.skill.alias)
  return b.skill.priority - a.skill.priority || b.length - a.length || byName
}

/** `/deploy` names a skill. So does a bare `daily-report`, but not a bare `deploy`, which is an everyday word. */
function aliasesIn(message: string): string[] {
  const text = withoutUrls(withoutInlineCode(excerpt(message).replace(/`([\w./-]{1,66})`/g, ' $1 ')))
  const words = text.match(/[\w/\\]+(?:[.-][\w/\\]+)*/g) ?? []
  return [...new Set(words.filter((word) => /^\/|[._-]/.test(word)).map((word) => aliasOf(word.replace(/^\//, ''))))]
}

export interface Decision extends Matches {
  named: Skill[]
  /** The skills that the user named, or else the winner among the triggers. */
  chosen: Skill[]
}

const matcherOf = rememberFor((view: View) => createMatcher(skillsIn(view, 'auto')))

export function decide(view: View, message: string): Decision {
  const named = (view.usable.size > 0 ? aliasesIn(message) : [])
    .flatMap((alias) => view.usable.get(alias)?.skill ?? [])
    .filter(({ invocation }) => invocation?.userInvocable !== false)
  const matches = matcherOf(view)(message)
  return { ...matches, named, chosen: named.length > 0 ? named : matches.hits.slice(0, 1).map(({ skill }) => skill) }
}

/** The skills that a message would bring up if they were trusted. Their patterns are a stranger's, and are not run. */
export function wantedAmong(waiting: readonly Skill[], message: string): Skill[] {
  if (waiting.length === 0) return []
  const aliases = aliasesIn(message)
  const hits = keywordHits(indexKeywords(waiting), withoutInlineCode(excerpt(message)))
  return waiting.filter((skill) => aliases.includes(skill.alias) || hits.some((hit) => hit.skill === skill))
}
