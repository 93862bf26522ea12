/** One figure for each kind of token that a provider bills: input found in its cache, other input, and output. */
export interface ByTokenKind {
  hit: number
  miss: number
  output: number
}

/** The day since which these prices hold. They are from https://api-docs.deepseek.com/quick_start/pricing. */
export const PRICES_DATE = '2026-09-10'

/** DeepSeek's off-peak prices by model id, in USD for a million tokens. Its peak hours cost twice as much. */
export const DEEPSEEK_PRICES: Record<'deepseek-flash' | 'deepseek-v4-pro', ByTokenKind> = {
  'deepseek-flash': { hit: 0.003, miss: 0.15, output: 0.6 },
  'deepseek-v4-pro': { hit: 0.022, miss: 0.66, output: 1.98 },
}

/** What `tokens` cost, in the currency of `prices`. */
export function costOf(tokens: ByTokenKind, prices: ByTokenKind): number {
  return (tokens.hit * prices.hit + tokens.miss * prices.miss + tokens.output * prices.output) / 1e6
}
