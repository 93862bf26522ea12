import type { ToolSchema } from '@dsh-lean/core/internal'
import type { Ranker } from '../search/ranker.ts'
import type { Found } from './answer.ts'
import { familyOf, shortName } from './families.ts'

/** More than an answer shows. */
const MAX_RANKED = 100
/** A resident tool is pointed out only when it is among the best matches. */
const MAX_LISTED_PLACE = 3

export interface Toolbox {
  /** Every tool that may be asked for by name. */
  byName: (name: string) => ToolSchema | undefined
  /** The tools that words and families find. */
  searchable: ReadonlyMap<string, ToolSchema>
  rank: Ranker
}

/** Reads a query as exact names, as a family or prefix, or as words. */
export function find(query: string, { byName, searchable, rank }: Toolbox): Found {
  const words = query.match(/[^\s,，、;"'`]+/g) ?? []
  const exact = words.flatMap((word) => byName(word) ?? byName(word.toLowerCase()) ?? [])
  // "workflow" alone is a name; among other words it is a word.
  const named = [...new Set(exact.length === words.length ? exact : exact.filter(({ name }) => name.includes('_')))]
  if (words.length > 1 && exact.length === words.length) return { named, ranked: [] }

  function search(): Found {
    const order = rank(query)
    const ranked = order.values().flatMap((name) => [searchable.get(name) ?? []].flat())
    const listed = order.slice(0, MAX_LISTED_PLACE).filter((name) => byName(name) && !searchable.has(name))
    return { named, ranked: ranked.take(MAX_RANKED).toArray(), listed }
  }
  const [word] = words
  if (word === undefined || words.length > 1) return search()

  const asked = word.toLowerCase()
  const tools = [...searchable.values()]
  if (named.length === 0) named.push(...tools.filter(({ name }) => shortName(name).toLowerCase() === asked))
  const [first] = named
  const family = first ? familyOf(first.name).toLowerCase() : asked.replace(/^mcp__|[_*-]+$/g, '')
  const isMember = ({ name }: ToolSchema) => familyOf(name).toLowerCase() === family
  // After a name, a few neighbours are enough.
  if (first) return { named, ranked: search().ranked.filter(isMember).slice(0, MAX_NEIGHBOURS) }
  const prefix = /^(.+)\*$/.exec(asked)?.[1]
  const hasPrefix = ({ name }: ToolSchema) =>
    prefix !== undefined && [name, shortName(name)].some((form) => form.toLowerCase().startsWith(prefix))
  const members = tools.filter((tool) => isMember(tool) || hasPrefix(tool))
  return members.length > 0 ? { named, ranked: members } : search()
}

const MAX_NEIGHBOURS = 6
