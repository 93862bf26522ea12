/** The source of a logged message, as far as it tells whose note that is. */
export interface NoteSource {
  kind: string
  topics?: readonly string[]
  sections?: readonly { name: string }[]
}

/** The kind that the host's own log migration gives to a plugin's messages. */
export const noteKind = (sender: string): string => `plugin:${sender}`

/**
 * The topics of a note by `sender`, or `undefined` for any other message. Release 0.1.0 logged the bare name as the
 * kind, and a repaired log has the topics in `sections`.
 */
export function noteTopics({ kind, topics, sections }: NoteSource, sender: string): readonly string[] | undefined {
  if (kind !== noteKind(sender) && kind !== sender) return undefined
  return topics ?? sections?.map(({ name }) => name) ?? []
}
