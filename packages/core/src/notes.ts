import { randomUUID } from 'node:crypto'
import { contain } from './errors.ts'
import { foldSession, isInHistory } from './host/session.ts'
import type { Agent, ContentBlock, Context, UserMessage } from './host/types.ts'

/** A message that a plugin appends to the conversation. It costs no cache hit. */
export interface Note {
  /** What the model reads. */
  text: string
  /** The line that the web UI shows for it. */
  summary: string
  /** What the note told the model about, so that it is not told twice. */
  topics: string[]
}

export interface NoteTurn {
  agent: Agent
  /** The messages that enter with this step. */
  entering: readonly UserMessage[]
  /** Topics of this plugin's notes that compaction has not dropped. */
  told: ReadonlySet<string>
}

/**
 * Before each step, appends the notes that `compose` returns. They are ordinary messages, readable without the plugin.
 * A `late` composer sees the notes of the others, whatever the order of the bundles.
 */
export function openNotes(
  ctx: Context,
  plugin: string,
  compose: (turn: NoteTurn) => Note[],
  when: 'early' | 'late' = 'early',
): void {
  const sent = foldSession<{ seq: number; topics: string[] }[]>(
    () => [],
    (notes, event) => {
      if (event.type !== 'user/message') return
      const source: { kind: string; topics?: string[] } = event.data.source
      if (source.kind === plugin) notes.push({ seq: event.seq, topics: source.topics ?? [] })
    },
  )

  ctx.on(
    'agent/pre-step',
    async ({ agent, step }, next) => {
      const decision = await next()
      // A turn that opens with no message ends without a request; a note must not cause one.
      if (decision.kind === 'reject' || (step === 1 && decision.messages.length === 0)) return decision
      const notes = contain(ctx, () => {
        const kept = sent(agent).filter(({ seq }) => isInHistory(agent, seq))
        return compose({ agent, entering: decision.messages, told: new Set(kept.flatMap(({ topics }) => topics)) })
      })
      if (!notes?.length) return decision
      return { ...decision, messages: [...decision.messages, ...notes.map((note) => toMessage(plugin, note))] }
    },
    { prepend: when === 'late' },
  )
}

function toMessage(plugin: string, { text, summary, topics }: Note): UserMessage {
  // Source kinds are open-ended on every host; the built-in `plugin` kind is gone from later ones.
  const source = { kind: plugin, form: 'notice', summary, topics } as unknown as UserMessage['source']
  return { id: randomUUID() as UserMessage['id'], role: 'user', content: [{ type: 'text', text }], source }
}

export function textOf(content: readonly ContentBlock[]): string {
  return content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n')
}
