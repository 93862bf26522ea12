import { randomUUID } from 'node:crypto'
import { contain } from './errors.ts'
import { hostHas } from './host/features.ts'
import { projectSession } from './host/projection.ts'
import { isInHistory } from './host/session.ts'
import type { Agent, ContentBlock, Context, UserMessage } from './host/types.ts'
import { noteKind, noteTopics } from './note-source.ts'

/** A message that a plugin appends to the conversation. It costs no cache hit. */
export interface Note {
  /** What the model reads. */
  text: string
  /** The line that the host's trajectory view shows for it. The chat shows only what `mountNoteView` draws. */
  summary: string
  /** What the note told the model about, so that it is not told twice. */
  topics: string[]
}

export interface NoteTurn {
  agent: Agent
  /** The messages that enter with this step. */
  entering: readonly UserMessage[]
  /** Topics of this sender's notes that compaction has not dropped. */
  told: ReadonlySet<string>
}

/** A note in a session's log, whether or not compaction has dropped it since. */
export interface SentNote {
  seq: number
  topics: readonly string[]
}

/**
 * Before each step, appends the notes that `compose` returns. They are ordinary messages, readable without the plugin.
 * A `late` composer sees the notes of the others, whatever the order of the bundles. Returns a reader of those sent.
 */
export function openNotes(
  ctx: Context,
  sender: string,
  compose: (turn: NoteTurn) => Note[],
  when: 'early' | 'late' = 'early',
): (agent: Agent) => readonly SentNote[] {
  const sent = projectSession<SentNote[]>(ctx, {
    key: `${sender}/notes`,
    version: 1,
    initial: [],
    onEvent(notes, event) {
      const topics = event.type === 'user/message' && noteTopics(event.data.source, sender)
      return topics ? [...notes, { seq: event.seq, topics }] : notes
    },
  })

  ctx.on(
    'agent/pre-step',
    async ({ agent, step }, next) => {
      const decision = await next()
      // A turn that opens with no message ends without a request; a note must not cause one.
      if (decision.kind === 'reject' || (step === 1 && decision.messages.length === 0)) return decision
      // Without the record of what was told, every note would be sent at every step.
      if (!hostHas(ctx, 'sessionState')) return decision
      const notes = contain(ctx, () => {
        const kept = sent(agent).filter(({ seq }) => isInHistory(agent, seq))
        return compose({ agent, entering: decision.messages, told: new Set(kept.flatMap(({ topics }) => topics)) })
      })
      if (!notes?.length) return decision
      return { ...decision, messages: [...decision.messages, ...notes.map((note) => toMessage(sender, note))] }
    },
    { prepend: when === 'late' },
  )
  return sent
}

/** Logs a note at once. It is for `agent/request`, the last moment before a request is built. */
export function appendNote(agent: Agent, sender: string, note: Note): void {
  agent.session.append('user/message', toMessage(sender, note), { surfaceOp: 'append' })
}

function toMessage(sender: string, { text, summary, topics }: Note): UserMessage {
  const source = { kind: noteKind(sender), form: 'notice', summary, topics } as unknown as UserMessage['source']
  return { id: randomUUID() as UserMessage['id'], role: 'user', content: [{ type: 'text', text }], source }
}

export function textOf(content: readonly ContentBlock[]): string {
  return content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n')
}
