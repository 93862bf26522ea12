/** Roughly what the tokenizer makes one token of: a word, three digits, three signs, or two wide characters. */
const PIECE = /[A-Za-z]{1,12}|\d{1,3}|_?[!-/:-@[-^`{-~]{1,3}|[^\0-\x7f]{1,2}/g

/** A size for display, fitted to DeepSeek's tokenizer on prompts and tool schemas. The tokenizer itself is too large to ship. */
export function estimateTokens(text: string): number {
  return Math.round(1.03 * (text.match(PIECE)?.length ?? 0))
}
