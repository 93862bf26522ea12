import type { Skill } from '../format/skill.ts'
import { tokenize } from './prose.ts'

export interface Hit {
  skill: Skill
  /** The keyword or pattern, as the manifest has it. */
  trigger: string
  /** Characters matched, spaces aside. */
  length: number
}

/** A trie of tokens: the time to match depends on the message, not on the number of skills. */
export interface KeywordIndex {
  next?: Map<string, KeywordIndex>
  hits?: Hit[]
}

export function indexKeywords(skills: readonly Skill[]): KeywordIndex {
  const root: KeywordIndex = {}
  for (const skill of skills) {
    for (const trigger of skill.words) {
      const tokens = tokenize(trigger)
      let node = root
      for (const token of tokens) {
        const child = node.next?.get(token) ?? {}
        node.next = (node.next ?? new Map<string, KeywordIndex>()).set(token, child)
        node = child
      }
      node.hits ??= []
      node.hits.push({ skill, trigger, length: tokens.join('').length })
    }
  }
  return root
}

export function matchKeywords(index: KeywordIndex, prose: string): Hit[] {
  const tokens = tokenize(prose)
  const reached = new Set<KeywordIndex>()
  for (let start = 0; start < tokens.length; start += 1) {
    let node: KeywordIndex | undefined = index
    for (let at = start; (node = node.next?.get(tokens[at] ?? '')); at += 1) reached.add(node)
  }
  return [...reached].flatMap(({ hits }) => hits ?? [])
}
