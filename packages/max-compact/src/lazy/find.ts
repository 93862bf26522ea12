import type { ToolSchema } from '@dsh-lean/core/internal'
import type { Ranker } from '../search/ranker.ts'
import type { Found } from './answer.ts'
import { familyOf, shortName } from './families.ts'

/** More than an answer shows. */
const MAX_RANKED = 100

export interface Toolbox {
  /** Every tool that may be asked for by name. */
  byName: (name: string) => ToolSchema | undefined
  /** The tools that words and families find. */
  searchable: ReadonlyMap<string, ToolSchema>
  rank: Ranker
}

/** Reads a query as exact names, as a family, or as words. */
export function find(query: string, { byName, searchable, rank }: Toolbox): Found {
  const words = query.match(/[^\s,，、;"'`]+/g) ?? []
  const exact = words.flatMap((word) => byName(word) ?? byName(word.toLowerCase()) ?? [])
  // "workflow" alone is a name; among other words it is a word.
  const named = [...new Set(exact.length === words.length ? exact : exact.filter(({ name }) => name.includes('_')))]
  if (words.length > 1 && exact.length === words.length) return { named, ranked: [] }

  const search = () =>
    rank(query)
      .values()
      .flatMap((name) => [searchable.get(name) ?? []].flat())
      .take(MAX_RANKED)
      .toArray()
  const [word] = words
  if (word === undefined || words.length > 1) return { named, ranked: search() }

  const asked = word.toLowerCase()
  const tools = [...searchable.values()]
  if (named.length === 0) named.push(...tools.filter(({ name }) => shortName(name).toLowerCase() === asked))
  const [first] = named
  const family = first ? familyOf(first.name).toLowerCase() : asked.replace(/^mcp__|[_*-]+$/g, '')
  const isMember = ({ name }: ToolSchema) => familyOf(name).toLowerCase() === family
  // After a name, a few neighbours are enough.
  if (first) return { named, ranked: search().filter(isMember).slice(0, MAX_NEIGHBOURS) }
  const members = tools.filter(isMember)
  return { named, ranked: members.length > 0 ? members : search() }
}

const MAX_NEIGHBOURS = 6
