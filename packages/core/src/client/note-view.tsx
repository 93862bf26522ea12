import type { ComponentType } from 'react'
import { noteTopics } from '../note-source.ts'
import { type ClientContext, mountAfterTurn } from './host.tsx'

export interface NoteViewProps {
  /** The topics of all notes that the sender appended in one turn. */
  topics: readonly string[]
  sessionId: string
}

/** Tells the user, below the turn, what the notes of `sender` told the model. */
export function mountNoteView(ctx: ClientContext, sender: string, View: ComponentType<NoteViewProps>): void {
  mountAfterTurn(ctx, `${sender}-notes`, ({ sessionId, nodes }) => {
    const notes = nodes.flatMap((node) => {
      const topics = node.kind === 'context' && noteTopics(node.data.source, sender)
      return topics ? [topics] : []
    })
    return notes.length > 0 && <View topics={notes.flat()} sessionId={sessionId} />
  })
}
