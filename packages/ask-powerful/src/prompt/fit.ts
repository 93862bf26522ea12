import type { Settings } from '../config.ts'
import { LONG_LINE } from '../files/window.ts'
import type { Line } from '../secrets/redact.ts'
import { gutterOf, type Part } from './part.ts'

/** The start of a secret that was read only in part is not recognised, so this much before the break is not shown. */
const UNSURE_CHARS = 200
/** A cut that falls this far into base64 moves back to its start, since no reader is helped by more of it. */
const BLOB_CHARS = 200
const BLOB_SHOWN = 24

/** Shares `room` fairly: the smallest goes first and takes at most an equal share, and what it leaves goes to the rest. */
function share<Thing, Result>(
  things: readonly Thing[],
  room: number,
  sizeOf: (thing: Thing) => number,
  fit: (thing: Thing, size: number, share: number) => [result: Result, size: number],
): Result[] {
  const results: Result[] = []
  const bySize = things.map((thing, index) => ({ thing, index, size: sizeOf(thing) })).sort((a, b) => a.size - b.size)
  let left = room
  for (const [done, { thing, index, size }] of bySize.entries()) {
    const [result, taken] = fit(thing, size, Math.floor(left / (things.length - done)))
    results[index] = result
    left -= taken
  }
  return results
}

/** Returns each part as it fits: the same object, a cut one, or `undefined`. */
export function fitParts(parts: readonly Part[], room: number, sizeOf: (part: Part) => number): (Part | undefined)[] {
  return share<Part, Part | undefined>(parts, room, sizeOf, (part, size, most) => {
    if (size <= most) return [part, size]
    // The heading, the fence and the notes of cuts are known only once it is rendered.
    for (let budget = most; ;) {
      const cut = cutTo(part, budget, gutterOf(part) + 1, 'maxPromptChars')
      if (cut.lines.length === 0) return [undefined, 0]
      const cutSize = sizeOf(cut)
      if (cutSize <= most) return [cut, cutSize]
      budget = Math.min(budget, charsOf(cut.lines, gutterOf(part) + 1)) - (cutSize - most)
    }
  })
}

/** An excerpt within `maxFileChars`, with no line that ends where the reading did. */
export function fitExcerpt(part: Part, { maxFileChars }: Settings): Part {
  const lines = part.lines.map((line) => (line.more ? shorten(line, line.text.length - UNSURE_CHARS) : line))
  return cutTo({ ...part, lines }, maxFileChars, 1, 'maxFileChars')
}

const charsOf = (lines: Line[], overhead: number) => lines.reduce((sum, { text }) => sum + text.length + overhead, 0)

/** Long lines give way first, down to `LONG_LINE`, and only then are lines taken off the end. */
function cutTo(part: Part, budget: number, overhead: number, setting: keyof Settings): Part {
  if (charsOf(part.lines, overhead) <= budget) return part
  const least = part.lines.map((line) => shorten(line, LONG_LINE))
  let [count, spare] = [0, budget]
  for (const { text } of least) {
    if (text.length + overhead > spare) break
    spare -= text.length + overhead
    count += 1
  }
  const cutBy = Math.max(count, 1) < part.lines.length ? setting : part.cutBy
  const [first] = part.lines
  if (count === 0)
    return { ...part, cutBy, lines: first && budget > overhead ? [shorten(first, budget - overhead)] : [] }

  const lines = least.slice(0, count)
  const long = lines.flatMap((short, index) =>
    short === part.lines[index] ? [] : { short, index, whole: part.lines[index] ?? short },
  )
  const grown = share(
    long,
    spare,
    ({ whole }) => whole.text.length,
    ({ short, whole }, _, most) => {
      const line = shorten(whole, short.text.length + most)
      return [line, line.text.length - short.text.length]
    },
  )
  for (const [at, { index, short }] of long.entries()) lines[index] = grown[at] ?? short
  return { ...part, lines, cutBy }
}

/** Cuts neither a mark nor a character in two. */
function shorten(line: Line, most: number): Line {
  const { text, marks, more = 0 } = line
  if (text.length <= most) return line
  let blobStart = Math.max(0, most)
  while (blobStart > 0 && /[\w+/]/.test(text.charAt(blobStart - 1))) blobStart -= 1
  const wanted = most - blobStart > BLOB_CHARS ? blobStart + BLOB_SHOWN : Math.max(0, most)
  const length = Math.min(wanted, marks.find(({ end }) => end > wanted)?.start ?? wanted)
  const kept = text.slice(0, /[\ud800-\udbff]/.test(text.charAt(length - 1)) ? length - 1 : length)
  return {
    ...line,
    text: kept,
    marks: marks.filter(({ end }) => end <= length),
    more: more + text.length - kept.length,
  }
}
