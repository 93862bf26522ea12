import { type Agent, foldSession } from '@dsh-lean/core/internal'

/** Input tokens as the provider reported them. */
export interface Usage {
  hit: number
  miss: number
  /** Of the newest request, hits and misses. */
  latest: number
}

export const usageOf: (agent: Agent) => Usage = foldSession<Usage>(
  () => ({ hit: 0, miss: 0, latest: 0 }),
  (usage, event) => {
    if (event.type !== 'assistant/message' || !event.data.usage) return
    const { inputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = event.data.usage
    usage.hit += cacheReadTokens
    usage.miss += inputTokens + cacheWriteTokens
    usage.latest = inputTokens + cacheWriteTokens + cacheReadTokens
  },
)
