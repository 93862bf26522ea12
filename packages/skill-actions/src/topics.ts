/** What a note says: it brings a skill up, a skill waits for trust, or the settings have a fault. */
type Kind = 'skill' | 'waiting' | 'fault'

export const topicOf = (kind: Kind, subject: string): string => `${kind}:${subject}`

/** The subjects of the topics of one kind: aliases of skills, or for `fault` the name of the faulty setting. */
export function subjectsOf(kind: Kind, topics: readonly string[]): string[] {
  return [...new Set(topics)].flatMap((topic) => (topic.startsWith(`${kind}:`) ? topic.slice(kind.length + 1) : []))
}
