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
  mountAfterTurn(ctx, `${sender}-notes`, ({ sessionId, contexts }) => {
    const notes = contexts.map(({ source }) => noteTopics(source, sender)).filter((topics) => topics !== undefined)
    return notes.length > 0 && <View topics={notes.flat()} sessionId={sessionId} />
  })
}
