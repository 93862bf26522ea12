// The cache guard. A change to the system text re-bills the whole history on Pro, and repeats the whole text on Flash.
// So the text that was sent stays, and a note says how the current one differs from it.
import type { Note, Section } from '@dsh-lean/core/internal'
import { digestOf } from '../session.ts'

/** How the sections of a request differ from the system text that it carries. */
export interface Difference {
  /** In force, but not in that text. */
  added: Section[]
  /** Passages of that text that are no longer in force. */
  withdrawn: string[]
}

export interface GuardPlan extends Difference {
  /** The system text of the request. */
  system: string
  /** It is the text that was sent before, and no longer what the sections say. */
  isHeld: boolean
}

/** What the session's model has before the request. */
export interface Sent {
  system?: string
  /** The topics of the guard's notes that are still in the history, oldest first. */
  topics: readonly string[]
  /**
   * `same` if this process sent that text under today's settings. After a restart or a fork it is `unknown`, and any
   * other change is a `new` start for the system text.
   */
  basis: 'same' | 'unknown' | 'new'
}

const GAP = '\n\n'
const ENDED = 'ended'
const QUOTED_CHARS = 60

/** Plan mode comes and goes. Kept in the system text, its rules would still speak there after it has ended. */
export const isAlwaysNoted = ({ name }: Section): boolean => name === 'plan:policy'

export function planGuard(sections: readonly Section[], sent: Sent): GuardPlan {
  const { noted = [], steady = [] } = Object.groupBy(
    sections.filter(({ text }) => text !== ''),
    (section) => (isAlwaysNoted(section) ? 'noted' : 'steady'),
  )
  const fresh = { system: steady.map(({ text }) => text).join(GAP), isHeld: false, added: noted, withdrawn: [] }
  if (sent.system === undefined || sent.system === fresh.system || sent.basis === 'new') return fresh

  const difference = compare(steady, sent.system)
  // Nothing says why a text changed while the session was not loaded, so only a difference that was told is kept up.
  const told = stateOf(sent.topics)
  const wasTold = [...entriesOf(difference)].every(([key, digest]) => told.get(key) === digest)
  if (sent.basis === 'unknown' && !wasTold) return fresh
  return { ...difference, added: [...noted, ...difference.added], system: sent.system, isHeld: true }
}

function compare(sections: readonly Section[], system: string): Difference {
  const added: Section[] = []
  let unmatched = [system]
  for (const section of sections) {
    const wanted = GAP + section.text + GAP
    const place = unmatched.findIndex((passage) => (GAP + passage + GAP).includes(wanted))
    const passage = unmatched[place]
    if (passage === undefined) {
      added.push(section)
      continue
    }
    const start = (GAP + passage + GAP).indexOf(wanted)
    const around = [
      passage.slice(0, Math.max(0, start - GAP.length)),
      passage.slice(start + section.text.length + GAP.length),
    ]
    unmatched = unmatched.toSpliced(place, 1, ...around.filter(Boolean))
  }
  return { added, withdrawn: unmatched }
}

/** A topic is `<digest> <key>`. The key is `section <name>` or `passage <its quotation>`. */
function entriesOf({ added, withdrawn }: Difference): Map<string, string> {
  return new Map([
    ...withdrawn.map((passage) => [`passage ${quote(passage)}`, digestOf(passage)] as const),
    ...added.map(({ name, text }) => [`section ${name}`, digestOf(text)] as const),
  ])
}

function stateOf(topics: readonly string[]): Map<string, string> {
  const state = new Map<string, string>()
  for (const topic of topics) {
    const [digest = '', ...key] = topic.split(' ')
    if (digest === ENDED) state.delete(key.join(' '))
    else state.set(key.join(' '), digest)
  }
  return state
}

function quote(passage: string): string {
  if (passage.length <= 3 * QUOTED_CHARS) return JSON.stringify(passage)
  const [start, end] = [passage.slice(0, QUOTED_CHARS), passage.slice(-QUOTED_CHARS)]
  return `from ${JSON.stringify(start.toWellFormed())} to ${JSON.stringify(end.toWellFormed())}`
}

/** The host itself says when plan mode ends. So its policy names that limit, in case the plugin is gone by then. */
function reading(section: Section): string {
  const limit = isAlwaysNoted(section) ? ', only until plan mode is exited or switched off' : ''
  return `The section ${section.name} now reads${limit}:\n${section.text}`
}

/** The note that brings the model from what the notes in its history say to `difference`, if those are not the same. */
export function guardNote(difference: Difference, topics: Sent['topics']): Note | undefined {
  const [told, wanted] = [stateOf(topics), entriesOf(difference)]
  const ended = [...told.keys()].filter((key) => !wanted.has(key))
  const news = new Map([...wanted].filter(([key, digest]) => told.get(key) !== digest))
  if (ended.length + news.size === 0) return undefined

  const lines = [
    'Update to the system text, with the same authority. It is current, and replaces earlier updates where they differ.',
    ...ended.map((key) => `The earlier update about the ${key} has ended. On that, only the system text counts.`),
    ...difference.withdrawn
      .filter((passage) => news.has(`passage ${quote(passage)}`))
      .map((passage) => `This passage of the system text no longer applies: ${quote(passage)}`),
    ...difference.added.filter(({ name }) => news.has(`section ${name}`)).map(reading),
  ]
  return {
    text: lines.join(GAP),
    summary: 'The system text changed',
    topics: [...ended.map((key) => `${ENDED} ${key}`), ...[...news].map(([key, digest]) => `${digest} ${key}`)],
  }
}
