import {
  type Agent,
  assemblePrompt,
  estimateTokens,
  resolveVariables,
  type Section,
  type ToolSchema,
} from '@dsh-lean/core/internal'
import type { Parts } from './parts.ts'
import { LAYER_SECTION } from './prompt/layer.ts'
import { STOCK } from './stock.ts'

/** The fixed part of an agent's next request. */
export interface Request {
  tools: ToolSchema[]
  sections: Section[]
  contexts: Section[]
  /** The preset's persona is the whole system text, which the host lets no plugin change. */
  isSealed: boolean
}

/** The next request as it will be sent, or as the host would send it without this plugin. */
export async function nextRequest({ ctx }: Parts, agent: Agent, as: 'now' | 'stock' = 'now'): Promise<Request> {
  const assembly = await assemblePrompt(ctx, agent, as === 'stock' ? STOCK : {})
  const resolved = ({ name, text }: Section) => ({ name, text: resolveVariables(assembly, text) })
  return {
    tools: assembly.tools,
    sections: assembly.sections.map(resolved),
    contexts: assembly.contexts.map(resolved),
    isSealed: !assembly.sections.some(({ name }) => name === LAYER_SECTION),
  }
}

export function tokensOf(part: ToolSchema | Section): number {
  return estimateTokens('text' in part ? part.text : JSON.stringify(part))
}

export function sumTokens(parts: readonly (ToolSchema | Section)[]): number {
  return parts.reduce((sum, part) => sum + tokensOf(part), 0)
}

export function sizeOf({ tools, sections, contexts }: Request): number {
  return sumTokens([...tools, ...sections, ...contexts])
}

/** What the provider's cache is keyed on, before any history. */
export function prefixOf({ sections, tools }: Request): string {
  return JSON.stringify([sections.map(({ text }) => text).filter(Boolean), tools])
}
