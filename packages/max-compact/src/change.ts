import { type Agent, type Block, type Report, t, type Text, warning } from '@dsh-lean/core/internal'
import type { Parts } from './parts.ts'
import { nextRequest, prefixOf, type Request, sizeOf } from './request.ts'
import type { SettingsFile } from './settings.ts'
import { usageOf } from './status/usage.ts'
import { count, SEALED, SUSPENDED } from './words.ts'

export interface Change {
  title: Text
  notes?: Block[]
  /** Set where the change is to the system text, which a preset may have sealed. */
  editsText?: boolean
  save: Parameters<SettingsFile['update']>[0]
}

/** Saves a change of settings, and answers with what it costs. */
export async function change(
  parts: Parts,
  agent: Agent,
  { title, notes = [], editsText, save }: Change,
): Promise<Report> {
  const before = await nextRequest(parts, agent)
  await parts.settings.update(save)
  const after = await nextRequest(parts, agent)
  const isIdle = parts.settings.chosen().suspended && prefixOf(before) === prefixOf(after)
  return {
    title,
    blocks: [
      ...notes,
      ...(editsText && after.isSealed ? [warning(SEALED)] : []),
      isIdle ? warning(SUSPENDED) : costOf(agent, before, after),
    ],
  }
}

function costOf(agent: Agent, before: Request, after: Request): Block {
  const muted = (en: string, zh: string): Block => ({ kind: 'text', tone: 'muted', text: t(en, zh) })
  if (prefixOf(before) === prefixOf(after)) {
    return muted(
      "This session's request stays the same, and so does its cache. A session whose request changes misses the cache once.",
      '本会话的请求不变，缓存也不受影响。请求有变化的会话会有一次缓存未命中。',
    )
  }
  const [was, is] = [count(sizeOf(before)), count(sizeOf(after))]
  const { latest } = usageOf(agent)
  const miss = count(Math.max(latest - sizeOf(before), 0) + sizeOf(after))
  const [en, zh] =
    latest === 0
      ? [
          'Nothing is cached for this session yet; one that is under way misses the cache once.',
          '本会话尚无缓存；进行中的会话会有一次缓存未命中。',
        ]
      : [
          `The next request misses the cache once, about ${miss} tokens.`,
          `下一次请求会有一次缓存未命中，约 ${miss} token。`,
        ]
  return muted(
    `Fixed overhead: about ${was} → ${is} tokens a request. ${en}`,
    `固定开销：每次请求约 ${was} → ${is} token。${zh}`,
  )
}
