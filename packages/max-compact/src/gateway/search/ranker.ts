import { isRecord, type ToolSchema } from '@dsh-lean/core/internal'
import MiniSearch, { type SearchResult } from 'minisearch'
import { familyOf, mcpServerOf, shortName } from '../../tool-names.ts'
import { mapSchemas } from '../json-schema.ts'
import { type Idea, ideasOf, termsOf } from './terms.ts'

export interface Ranking {
  /** Names of the tools that may fit, best first. */
  ranked: string[]
  /** Those of the first few that answer most of the query. */
  sure: string[]
  /** Words of the query that no tool has. */
  unknownWords: string[]
  /** The query is in Chinese, and the tools are not. */
  needsEnglish: boolean
}

const FIELD_BOOST = { name: 2.5, family: 2, description: 1, parameters: 0.4 }
const SYNONYM_WEIGHT = 0.7
/** A job usually takes several tools of one family, so each gains this share of its family's best score. */
const FAMILY_SHARE = 0.5
/** In a family up to this size, even the tools that match no word are offered. */
const MAX_CLOSE_FAMILY = 40
const MAX_INDEXED_CHARS = 4000
/** A word that many tools share says little and costs the most. A search takes its words, rarest first, up to this many hits. */
const MAX_HITS = 1200
/** Whoever wants something changed or removed says so. Such a tool ranks lower for a query that does not. */
const CHANGING_VERBS = termsOf('update edit delete remove cancel kill')
const UNASKED_VERB_WEIGHT = 0.6
/** The share of a query that a clear match answers. Less will do if the query holds its name, or it leads by far. */
const SURE_SHARE = 0.75
const SURE_SHARE_IF_PLAIN = 0.55
const FAR_LEAD = 1.5
/** A long query names alternatives, so its best result cannot answer most of it. */
const SURE_SHARE_IF_LONG = 0.35
const MANY_WORDS = 4
const MAX_SURE = 3
const HAN = /\p{sc=Han}/u

function termsByField({ name, description, parameters }: ToolSchema): Record<keyof typeof FIELD_BOOST, string[]> {
  const words: string[] = []
  mapSchemas(parameters, ({ $defs: _shared, ...schema }) => {
    const keys = isRecord(schema.properties) ? Object.keys(schema.properties) : []
    words.push(...[keys, schema.enum, schema.description].flat().filter((word) => typeof word === 'string'))
    return schema
  })
  return {
    name: termsOf(shortName(name)),
    family: termsOf(mcpServerOf(name) ?? ''),
    description: termsOf(description.slice(0, MAX_INDEXED_CHARS)),
    parameters: termsOf(words.join(' ').slice(0, MAX_INDEXED_CHARS)),
  }
}

export function createRanker(tools: readonly ToolSchema[]): (query: string) => Ranking {
  // The index is given terms, not text: an array reads as its items with commas between.
  const tokenize = (terms: string) => terms.split(',')
  const index = new MiniSearch({ fields: Object.keys(FIELD_BOOST), tokenize, searchOptions: { boost: FIELD_BOOST } })
  const toolCounts = new Map<string, number>()
  const nameTerms = new Map<string, string[]>()
  for (const tool of tools) {
    const fields = termsByField(tool)
    index.add({ id: tool.name, ...fields })
    nameTerms.set(tool.name, fields.name)
    for (const term of new Set(Object.values(fields).flat())) toolCounts.set(term, (toolCounts.get(term) ?? 0) + 1)
  }
  const families = Map.groupBy(nameTerms.keys(), familyOf)
  const isMostlyEnglish = tools.filter(({ description }) => HAN.test(description)).length < tools.length / 2
  const hitsOf = (term: string) => toolCounts.get(term) ?? 0

  function rarest(terms: string[]): string[] {
    const known = terms.filter(hitsOf).sort((a, b) => hitsOf(a) - hitsOf(b))
    let hits = 0
    return known.filter((term, place) => (hits += hitsOf(term)) <= MAX_HITS || place === 0)
  }

  /** How much of the query a result answers. A rare word counts for more, and one that no tool has for the most. */
  function shareOf(ideas: Idea[], searched: Set<string>, { queryTerms }: SearchResult): number {
    let [answered, all] = [0, 0]
    for (const { terms, synonyms } of ideas) {
      const forms = [...terms, ...synonyms]
      const known = forms.filter(hitsOf)
      // A word that was too common to be searched for says nothing either way.
      if (known.length > 0 && !known.some((term) => searched.has(term))) continue
      const weight = Math.log(1 + tools.length / Math.max(1, ...terms.map(hitsOf)))
      all += weight
      if (forms.some((term) => queryTerms.includes(term))) answered += weight
    }
    return all > 0 ? answered / all : 0
  }

  function withFamilies(own: { name: string; score: number }[]): string[] {
    const scores = new Map<string, number>()
    const bonuses = new Map<string, number>()
    for (const { name, score } of own) {
      const family = familyOf(name)
      const [members = [], bonus = FAMILY_SHARE * score] = [families.get(family), bonuses.get(family)]
      if (!bonuses.has(family) && members.length <= MAX_CLOSE_FAMILY)
        for (const member of members) scores.set(member, bonus)
      bonuses.set(family, bonus)
      scores.set(name, score + bonus)
    }
    return [...scores].sort((a, b) => b[1] - a[1]).map(([name]) => name)
  }

  return (query) => {
    const ideas = ideasOf(query)
    const terms = termsOf(query)
    const synonyms = new Set(ideas.flatMap((idea) => idea.synonyms)).difference(new Set(terms))
    const asked = new Set([...terms, ...synonyms])
    const searched = rarest([...terms, ...synonyms])
    const exact = index.search(searched.join(), { boostTerm: (term) => (synonyms.has(term) ? SYNONYM_WEIGHT : 1) })
    // A query that matches nothing may be the start of a word, or hold a slip.
    const results = exact.length > 0 ? exact : index.search(terms.join(), { prefix: true, fuzzy: 0.2 })

    const scored = results.map((result) => {
      const name = String(result.id)
      const unasked = nameTerms.get(name)?.filter((term) => !asked.has(term)) ?? []
      const weight = unasked.some((term) => CHANGING_VERBS.includes(term)) ? UNASKED_VERB_WEIGHT : 1
      // MiniSearch multiplies by the number of words matched, which favours long descriptions.
      return { name, result, isNamed: unasked.length === 0, score: (weight * result.score) / result.queryTerms.length }
    })
    scored.sort((a, b) => b.score - a.score)
    const [first, second] = scored
    const sure = scored.slice(0, MAX_SURE).filter(({ result, isNamed, score }) => {
      const isPlain = isNamed || score > FAR_LEAD * (second?.score ?? 0)
      const share = shareOf(ideas, new Set(searched), result)
      const isLongMatch =
        result === first?.result && result.queryTerms.length >= MANY_WORDS && share >= SURE_SHARE_IF_LONG
      return isLongMatch || share >= (isPlain ? SURE_SHARE_IF_PLAIN : SURE_SHARE)
    })
    return {
      ranked: withFamilies(scored),
      sure: sure.map(({ name }) => name),
      unknownWords: ideas.filter((idea) => ![...idea.terms, ...idea.synonyms].some(hitsOf)).map(({ word }) => word),
      needsEnglish: isMostlyEnglish && HAN.test(query),
    }
  }
}
