import type { ToolSchema } from '@dsh-lean/core/internal'
import MiniSearch from 'minisearch'
import { familyOf, mcpServerOf, shortName } from '../lazy/families.ts'
import { synonymsIn } from './synonyms.ts'
import { termsOf } from './terms.ts'

/** Names of the tools that fit a query, best first. */
export type Ranker = (query: string) => string[]

const FIELD_BOOST = { name: 2.5, family: 2, description: 1, parameters: 0.4 }
const SYNONYM_WEIGHT = 0.7
/** A job usually takes several tools of one family, so each gains this share of its family's best score. */
const FAMILY_SHARE = 0.5
/** In a family up to this size, even the tools that match no word are offered. */
const MAX_CLOSE_FAMILY = 40
const MAX_INDEXED_CHARS = 4000
/** A word that many tools share says little and costs the most. A search takes its words, rarest first, up to this many hits. */
const MAX_HITS = 1200

function termsByField({ name, description, parameters }: ToolSchema): Record<keyof typeof FIELD_BOOST, string[]> {
  const properties = Object.entries(parameters.properties ?? {}) as [string, { description?: string } | null][]
  const described = properties.flatMap(([key, schema]) => [key, schema?.description ?? ''])
  return {
    name: termsOf(shortName(name)),
    family: termsOf(mcpServerOf(name) ?? ''),
    description: termsOf(description.slice(0, MAX_INDEXED_CHARS)),
    parameters: termsOf(described.join(' ').slice(0, MAX_INDEXED_CHARS)),
  }
}

function rarest(terms: string[], toolCounts: Map<string, number>): string[] {
  const hitsOf = (term: string) => toolCounts.get(term) ?? 0
  const known = terms.filter(hitsOf).sort((a, b) => hitsOf(a) - hitsOf(b))
  let hits = 0
  return known.filter((term, place) => (hits += hitsOf(term)) <= MAX_HITS || place === 0)
}

export function createRanker(tools: readonly ToolSchema[]): Ranker {
  // The index is given terms, not text: an array reads as its items with commas between.
  const tokenize = (terms: string) => terms.split(',')
  const index = new MiniSearch({ fields: Object.keys(FIELD_BOOST), tokenize, searchOptions: { boost: FIELD_BOOST } })
  const toolCounts = new Map<string, number>()
  for (const tool of tools) {
    const fields = termsByField(tool)
    index.add({ id: tool.name, ...fields })
    for (const term of new Set(Object.values(fields).flat())) toolCounts.set(term, (toolCounts.get(term) ?? 0) + 1)
  }
  const families = Map.groupBy(tools, ({ name }) => familyOf(name))
  const familyByName = new Map(tools.map(({ name }) => [name, families.get(familyOf(name)) ?? []]))

  return (query) => {
    const terms = termsOf(query)
    const synonyms = new Set(termsOf(synonymsIn(query))).difference(new Set(terms))
    const boostTerm = (term: string) => (synonyms.has(term) ? SYNONYM_WEIGHT : 1)
    // A query that matches nothing may be the start of a word, or hold a slip.
    const exact = index.search(rarest([...terms, ...synonyms], toolCounts).join(), { boostTerm })
    const matches = exact.length > 0 ? exact : index.search(terms.join(), { prefix: true, fuzzy: 0.2 })
    // MiniSearch multiplies by the number of words matched, which favours long descriptions.
    const own = matches.map(({ id, score, queryTerms }) => ({ name: String(id), score: score / queryTerms.length }))

    const scores = new Map<string, number>()
    const bonuses = new Map<unknown, number>()
    for (const { name, score } of own.sort((a, b) => b.score - a.score)) {
      const family = familyByName.get(name) ?? []
      const bonus = bonuses.get(family) ?? FAMILY_SHARE * score
      if (!bonuses.has(family) && family.length <= MAX_CLOSE_FAMILY)
        for (const tool of family) scores.set(tool.name, bonus)
      bonuses.set(family, bonus)
      scores.set(name, score + bonus)
    }
    return [...scores].sort((a, b) => b[1] - a[1]).map(([name]) => name)
  }
}
