// The gateway's two tools as the model reads them. `mc_discover`'s description holds the index of deferred tools.
import type { ToolSchema } from '@dsh-lean/core/internal'
import { CALL, DISCOVER, labelTools } from '../tool-names.ts'

/** The host's text names its tools one by one, so a family this small is listed that way. */
const MAX_SPELLED_OUT = 4
const MAX_INDEX_CHARS = 900

/** What the index says of these tools, sorted: `job_output`, `cordis_*`, `mcp__github__*`. */
export function indexEntries(names: Iterable<string>): string[] {
  return [...new Set(labelTools(names, MAX_SPELLED_OUT).values())].sort()
}

/** The entries within the index's bound. The host's own tools come before MCP servers, since its text refers to them. */
export function fittingEntries(entries: readonly string[]): string[] {
  const isMcp = (entry: string) => Number(entry.startsWith('mcp__'))
  let room = MAX_INDEX_CHARS
  return entries
    .toSorted((a, b) => isMcp(a) - isMcp(b))
    .filter((entry) => (room -= entry.length + 1) >= 0)
    .sort()
}

export function writeIndex(entries: readonly string[]): string {
  const kept = fittingEntries(entries)
  return [...kept, ...(kept.length < entries.length ? ['and more'] : [])].join(' ')
}

/** `usages` has a line for each common tool. With no entries the tool only gives back what the diet cut. */
export function discoverSchema(entries: readonly string[] = [], usages: readonly string[] = []): ToolSchema {
  const lines = [
    'Find more tools and their schemas, by keywords or exact names. Search before you decide that you lack one.',
    ...(usages.length > 0 ? [`These need no search; run them with ${CALL}:`, ...usages] : []),
    `Available: ${writeIndex(entries)}`,
  ]
  return {
    name: DISCOVER,
    description: entries.length > 0 ? lines.join('\n') : "Get a tool's full description by its name.",
    parameters: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
  }
}

export const CALL_SCHEMA: ToolSchema = {
  name: CALL,
  description: "Run any tool that is not in your tool list. Your history shows the call under that tool's name.",
  parameters: {
    type: 'object',
    // A backend that decodes by schema leaves an object empty unless it is stated to be open.
    properties: { name: { type: 'string' }, arguments: { type: 'object', additionalProperties: true } },
    required: ['name'],
  },
}
