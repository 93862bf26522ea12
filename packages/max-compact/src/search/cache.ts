import { hash } from 'node:crypto'
import type { Catalog } from '@dsh-lean/core/internal'
import type { Ranker } from './ranker.ts'

/** Enough for the presets and subagent filters in use at once. */
const MAX_KEPT = 4

/** Each agent has a catalog of its own, but most hold the same tools: those share one index. */
export function createRankerCache(): (catalog: Catalog) => Promise<Ranker> {
  const digests = new WeakMap<Catalog, string>()
  const rankers = new Map<string, Promise<Ranker>>()

  return (catalog) => {
    const tools = () => [...catalog.inherited.values()]
    const digest = digests.get(catalog) ?? hash('sha256', JSON.stringify(tools()))
    digests.set(catalog, digest)
    const ranker = rankers.get(digest) ?? import('./ranker.ts').then(({ createRanker }) => createRanker(tools()))
    rankers.delete(digest)
    rankers.set(digest, ranker)
    for (const stale of [...rankers.keys()].slice(0, -MAX_KEPT)) rankers.delete(stale)
    return ranker
  }
}
