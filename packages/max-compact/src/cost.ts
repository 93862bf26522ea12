import { type Agent, type Block, muted, t } from '@dsh-lean/core/internal'
import { prefixOf, type Request, sizeOf } from './request.ts'
import { usageOf } from './status/usage.ts'
import { count } from './words.ts'

const lastSent = new WeakMap<Agent, { billed: number; request: Request }>()

/** What the provider has cached is the request from before the first of the changes since it was last called. */
function cachedRequest(agent: Agent, before: Request): Request {
  const { hit, miss } = usageOf(agent)
  const known = lastSent.get(agent)
  if (known?.billed === hit + miss) return known.request
  lastSent.set(agent, { billed: hit + miss, request: before })
  return before
}

/** What a change of settings does to the size of a request, and to the cache. */
export function costOf(agent: Agent, before: Request, after: Request): Block {
  const cached = cachedRequest(agent, before)
  if (prefixOf(before) === prefixOf(after)) {
    return muted(
      t(
        "This session's request stays the same, and so does its cache. A session whose request changes misses the cache once.",
        '本会话的请求不变，缓存也不受影响。请求有变化的会话会有一次缓存未命中。',
      ),
    )
  }
  const [was, is] = [count(sizeOf(before)), count(sizeOf(after))]
  const [en, zh] = cacheEffect(agent, cached, after)
  return muted(
    t(
      `Fixed overhead: about ${was} → ${is} tokens a request. ${en}`,
      `固定开销：每次请求约 ${was} → ${is} token。${zh}`,
    ),
  )
}

function cacheEffect(agent: Agent, cached: Request, next: Request): [en: string, zh: string] {
  const { latest } = usageOf(agent)
  if (latest === 0) {
    return [
      'Nothing is cached for this session yet; one that is under way misses the cache once.',
      '本会话尚无缓存；进行中的会话会有一次缓存未命中。',
    ]
  }
  if (prefixOf(cached) === prefixOf(next)) {
    return ['This is what the session last sent, so its cache holds.', '这与本会话上次发送的一致，缓存仍可命中。']
  }
  const miss = count(Math.max(latest - sizeOf(cached), 0) + sizeOf(next))
  return [
    `The next request misses the cache once, about ${miss} tokens.`,
    `下一次请求会有一次缓存未命中，约 ${miss} token。`,
  ]
}
