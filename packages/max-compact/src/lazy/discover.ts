import { defineTool } from '@deepseek-ai/dsh-tools'
import type { ToolDefinition } from '@dsh-lean/core/internal'
import { createRankerCache } from '../search/cache.ts'
import type { Surfaces } from '../surface/mount.ts'
import { hasManual } from './activity.ts'
import { writeAnswer } from './answer.ts'
import { indexEntries, writeIndex } from './families.ts'
import { find } from './find.ts'
import { DISCOVER, discoverSchema, isGateway } from './gateway-schemas.ts'
import type { Manuals } from './guidance.ts'

const MAX_QUERY_LENGTH = 2000

export function discoverTool(surfaces: Surfaces, manuals: Manuals): ToolDefinition {
  const rankerFor = createRankerCache()

  return defineTool({
    name: DISCOVER,
    description: discoverSchema(undefined).description,
    parameters: { query: { type: 'string', required: true } },
    output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
    isConcurrencySafe: () => true,
    async execute({ query }, { agent }) {
      if (!agent) throw new Error(`${DISCOVER} needs an agent`)
      if (query.length > MAX_QUERY_LENGTH)
        throw new Error(`the query is over ${MAX_QUERY_LENGTH} characters; use a few words`)
      const { catalog, deferred, resident } = surfaces.of(agent)
      const searchable = deferred.size > 0 ? deferred : resident
      const found = find(query, {
        byName: (name) => (isGateway(name) ? undefined : (catalog.inherited.get(name) ?? catalog.own.get(name))),
        searchable,
        rank: await rankerFor(catalog),
      })
      const answer = writeAnswer(found, {
        manual: (tool) => manuals(agent, tool),
        hasManual: (tool) => hasManual(agent, tool),
        canCall: [...found.named, ...found.ranked].some(({ name }) => deferred.has(name)),
      })
      return answer || `No tool matches. Try other words, or one of: ${writeIndex(indexEntries(searchable.keys()))}`
    },
  })
}
