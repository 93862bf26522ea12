import type { ToolSchema } from '@dsh-lean/core/internal'

export const DISCOVER = 'mc_discover'
export const CALL = 'mc_call'

export function isGateway(name: string): boolean {
  return name === DISCOVER || name === CALL
}

const INDEX_LEAD = 'Find more tools and their schemas. Search before deciding that you lack one. Available: '

/** Without an index nothing is deferred, and the tool only gives back what the diet cut. */
export function discoverSchema(index: string | undefined): ToolSchema {
  return {
    name: DISCOVER,
    description: index === undefined ? "Get a tool's full description by its name." : INDEX_LEAD + index,
    parameters: {
      type: 'object',
      properties: {
        query: { type: 'string', description: "Keywords, or any tool's name for its full manual" },
      },
      required: ['query'],
    },
  }
}

/** The index that a request with these tools carried. */
export function indexIn(tools: readonly ToolSchema[]): string | undefined {
  return /Available: (.*)$/.exec(tools.find(({ name }) => name === DISCOVER)?.description ?? '')?.[1]
}

export const CALL_SCHEMA: ToolSchema = {
  name: CALL,
  description: 'Run any tool that is not in your tool list.',
  parameters: {
    type: 'object',
    properties: { name: { type: 'string' }, arguments: { type: 'object' } },
    required: ['name'],
  },
}
