// Takes the secrets out of all the texts of a prompt together, so that one found in any is removed from all.
import { unescape } from 'node:querystring'
import { decoded } from './find.ts'
import { withoutOverlaps } from './finding.ts'
import { type Occurrence, searchFor } from './occurrences.ts'
import type { RawLine, Scan, Spot } from './scan.ts'
import { setOf } from './values.ts'

/** Equal values are one secret, wherever they stand and however they are encoded. */
interface Secret {
  kind: string
  /** From 1, in the order in which the prompt shows them. 0 until it does. */
  number: number
  isDoubtful: boolean
}

/** Where a line has a secret's mark, or a doubtful value that was left in. */
interface Mark {
  secret: Secret
  start: number
  end: number
  /** What stood there. It must be neither stored nor logged. */
  original: string
}

/** A line that is safe to send. */
export interface Line extends Omit<RawLine, 'spots'> {
  marks: readonly Mark[]
}

export const markFor = ({ kind, number }: { kind: string; number: number }): string => `[REDACTED:${kind}-${number}]`

const SHORTEST_SOUGHT = 4
/** Default passwords that also name users, images and schemes. They go only where they stand as passwords. */
const PRODUCT_WORDS = setOf('admin root user guest test demo postgres mysql mariadb redis mongo rabbitmq oracle minio')
const NONE: readonly Mark[] = []

/** Returns what makes the lines of these scans safe. Give it the lines in the prompt's order. */
export function redactorFor(scans: readonly Scan[]): (line: RawLine) => Line {
  const secrets = new Map<string, Secret>()

  function add({ value, kind, isDoubtful = false }: Spot): void {
    if (secrets.has(value)) return
    const spellings = isDoubtful ? [value] : spellingsOf(value)
    // Two keys that share some lines are still two keys.
    const same = value.includes('\n') ? undefined : spellings.map((spelling) => secrets.get(spelling)).find(Boolean)
    const secret = same ?? { kind, number: 0, isDoubtful }
    for (const spelling of spellings) if (!secrets.has(spelling)) secrets.set(spelling, secret)
  }
  for (const scan of scans) scan.secrets.forEach(add)
  for (const scan of scans) for (const { spots } of scan.lines) for (const spot of spots) if (spot.isDoubtful) add(spot)

  const sought = [...secrets.keys()].filter(
    (value) => value.length >= SHORTEST_SOUGHT && !value.includes('\n') && !PRODUCT_WORDS.has(value),
  )
  const search = searchFor(sought)
  let count = 0

  return ({ text: raw, spots, number, more }) => {
    const isNew = ({ start, end }: Occurrence, index: number) =>
      spots[index]?.start !== start || spots[index].end !== end
    const occurrences =
      sought.length === 0 ? [] : search(raw).filter((one, index) => isNew(one, index) && standsAlone(raw, one))
    if (spots.length + occurrences.length === 0) return { text: raw, marks: NONE, number, more }
    const place = (value: string, start: number, end: number) => {
      const secret = secrets.get(value) as Secret
      return { secret, start, end, kind: secret.kind, isDoubtful: secret.isDoubtful }
    }
    const places = withoutOverlaps([
      ...spots.map(({ value, start, end }) => place(value, start, end)),
      ...occurrences.map(({ sought: value, start, end }) => place(value, start, end)),
    ])
    let [text, position] = ['', 0]
    const marks = places.map(({ secret, start, end }): Mark => {
      secret.number ||= count += 1
      const original = raw.slice(start, end)
      const shown = secret.isDoubtful ? original : markFor(secret)
      text += raw.slice(position, start) + shown
      position = end
      return { secret, start: text.length - shown.length, end: text.length, original }
    })
    return { text: text + raw.slice(position), marks, number, more }
  }
}

/** A value as it was found, and as it reads in an address, outside a string literal, or decoded from base64. */
function spellingsOf(value: string): string[] {
  if (value.includes('\n')) return [value, ...(value.match(/[\w+/]{32,}={0,2}/g) ?? [])]
  const plain = decoded(value)?.trim()
  if (plain) return [value, plain, plain.replace(/^[\w.@-]+:(?=\S+$)/, '')]
  if (!/[^\w.-]/.test(value)) return [value]
  return [value, unescape(value), encodeURIComponent(value.toWellFormed()), value.replace(/\\(["'\\/])/g, '$1')]
}

/** A short value or a plain word is the secret only as a whole word. Any other is the secret wherever it stands. */
function standsAlone(text: string, { sought, start, end }: Occurrence): boolean {
  if (sought.length > 19 || (sought.length > 6 && !/^(?:\d+|[A-Za-z]+)$/.test(sought))) return true
  const before = text.slice(Math.max(0, start - 3), start)
  return !/[A-Za-z\d]/.test(text.charAt(end)) && /(?:^|[^A-Za-z\d]|\\[nrt]| -p|%\w\w)$/.test(before)
}
