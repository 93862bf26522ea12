import type { ToolSchema } from '@dsh-lean/core/internal'
import MiniSearch from 'minisearch'
import { familyOf, shortName } from '../lazy/families.ts'
import { termsOf } from './terms.ts'

/** Names of the tools that fit a query, best first. */
export type Ranker = (query: string) => string[]

const FIELD_BOOST = { name: 2.5, family: 2, description: 1, parameters: 0.4 }
/** A job usually takes several tools of one family, so each gains this share of its family's best score. */
const FAMILY_SHARE = 0.5
/** In a family up to this size, even the tools that match no word are offered. */
const MAX_CLOSE_FAMILY = 40
const MAX_INDEXED_CHARS = 4000

function fieldsOf({ name, description, parameters }: ToolSchema): Record<keyof typeof FIELD_BOOST | 'id', string> {
  const properties = Object.entries(parameters.properties ?? {}) as [string, { description?: string } | null][]
  const described = properties.flatMap(([key, schema]) => [key, schema?.description ?? ''])
  return {
    id: name,
    name: shortName(name),
    family: familyOf(name),
    description: description.slice(0, MAX_INDEXED_CHARS),
    parameters: described.join(' ').slice(0, MAX_INDEXED_CHARS),
  }
}

export function createRanker(tools: readonly ToolSchema[]): Ranker {
  const documents = tools.map(fieldsOf)
  const index = new MiniSearch({ fields: Object.keys(FIELD_BOOST), tokenize: termsOf, processTerm: (term) => term })
  index.addAll(documents)
  const families = Map.groupBy(documents, ({ family }) => family)
  const familyByName = new Map(documents.map(({ id, family }) => [id, families.get(family) ?? []]))

  return (query) => {
    // A query that matches nothing may be the start of a word, or hold a slip.
    const exact = index.search(query, { boost: FIELD_BOOST })
    const matches = exact.length > 0 ? exact : index.search(query, { boost: FIELD_BOOST, prefix: true, fuzzy: 0.2 })
    // MiniSearch multiplies by the number of words matched, which favours long descriptions.
    const own = matches.map(({ id, score, queryTerms }) => ({ name: String(id), score: score / queryTerms.length }))

    const scores = new Map<string, number>()
    const bonuses = new Map<unknown, number>()
    for (const { name, score } of own.sort((a, b) => b.score - a.score)) {
      const family = familyByName.get(name) ?? []
      const bonus = bonuses.get(family) ?? FAMILY_SHARE * score
      if (!bonuses.has(family) && family.length <= MAX_CLOSE_FAMILY) for (const { id } of family) scores.set(id, bonus)
      bonuses.set(family, bonus)
      scores.set(name, score + bonus)
    }
    return [...scores].sort((a, b) => b[1] - a[1]).map(([name]) => name)
  }
}
