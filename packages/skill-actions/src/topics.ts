/** What a note says about a skill: it brings the skill up, or says that the skill waits for trust. */
type Kind = 'skill' | 'waiting'

export const topicOf = (kind: Kind, alias: string): string => `${kind}:${alias}`

/** The skill that a topic of this kind is about. */
export function aliasIn(topic: string, kind: Kind): string | undefined {
  return topic.startsWith(`${kind}:`) ? topic.slice(kind.length + 1) : undefined
}
