/** What a note says: it brings a skill up, a skill waits for trust, or a fault in the settings holds skills back. */
type Kind = 'skill' | 'waiting' | 'held'

export const topicOf = (kind: Kind, subject: string): string => `${kind}:${subject}`

/** The subjects of the topics of one kind: aliases of skills, or for `held` the name of the faulty setting. */
export function subjectsOf(kind: Kind, topics: readonly string[]): string[] {
  return [...new Set(topics)].flatMap((topic) => (topic.startsWith(`${kind}:`) ? topic.slice(kind.length + 1) : []))
}
