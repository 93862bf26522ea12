const WIDE = /[^\0-\u2e7f]/g

/** A size for display, fitted to DeepSeek's tokenizer on prompts and tool schemas. The tokenizer itself is too large to ship. */
export function estimateTokens(text: string): number {
  const narrow = text.replace(WIDE, '').length
  return Math.round(narrow / 4.5 + (text.length - narrow) * 0.6)
}
