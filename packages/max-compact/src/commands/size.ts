import { estimateTokens, type Section, type ToolSchema } from '@dsh-lean/core/internal'

type Part = ToolSchema | Section

export function tokensOf(part: Part): number {
  return estimateTokens('text' in part ? part.text : JSON.stringify(part))
}

export function sumTokens(parts: readonly Part[]): number {
  return parts.reduce((sum, part) => sum + tokensOf(part), 0)
}
