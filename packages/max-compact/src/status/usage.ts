import { type Agent, type Context, projectSession } from '@dsh-lean/core/internal'

/** Input tokens as the provider reported them. */
export interface Usage {
  hit: number
  miss: number
  /** Of the newest request, hits and misses. */
  latest: number
}

export let usageOf: (agent: Agent) => Usage

export function projectUsage(ctx: Context): void {
  usageOf = projectSession<Usage>(ctx, {
    key: 'max-compact/usage',
    version: 1,
    initial: { hit: 0, miss: 0, latest: 0 },
    onEvent(usage, event) {
      if (event.type !== 'assistant/message' || !event.data.usage) return usage
      const { inputTokens, cacheReadTokens: hit = 0, cacheWriteTokens = 0 } = event.data.usage
      const miss = inputTokens + cacheWriteTokens
      return { hit: usage.hit + hit, miss: usage.miss + miss, latest: hit + miss }
    },
  })
}
