// References in output that has no line numbers. The lines on either side of one stay, and tell the model where to look.
import type { Reference } from '../record.ts'
import { isWorthReferring, type LineIndex, type Run, type Source } from '../runs.ts'

const MARKER = /^\[\d+ lines unchanged: see between the same two lines in .* above\]$/
const isMarker = (line: string) => line.startsWith('[') && MARKER.test(line)
/** A line that stands in more places than this is no use as a landmark. */
const MAX_PLACES = 32
/** This reference is longer than a read's and harder to follow, so it must replace more. */
const MIN_CHARS = 400

/** The lines of an output that later ones may refer to. */
export function shownLines(text: string): (string | undefined)[] {
  return text.split('\n').map((line) => (isMarker(line) ? undefined : line))
}

/** The lines of an output, with those that it only refers to. */
export function meantLines(text: string, references: readonly Reference[] = []): string[] {
  let next = 0
  const hidden = () => references[next++]?.text.split('\n').slice(1, -1)
  return text.split('\n').flatMap((line) => (isMarker(line) && hidden()) || line)
}

/** `namesakes` holds, by name, the lines of all that the model may take for the output of that name. */
export function shortenRepeats(
  text: string,
  earlier: LineIndex<Source>,
  namesakes: ReadonlyMap<string, readonly string[][]>,
): { text: string; references: Reference[] } {
  const lines = text.split('\n')
  // Output that quotes a reference, such as a printed log, must not be confused with one.
  if (lines.some(isMarker)) return { text, references: [] }
  const parts: string[][] = []
  const references: Reference[] = []
  let done = 0
  for (const found of earlier.runsIn(lines)) {
    const { source, at, start, count } = betweenLandmarks(found, lines, earlier)
    const same = lines.slice(start, start + count)
    if (!isWorthReferring(same.slice(1, -1), MIN_CHARS)) continue
    if (namesakes.get(source.name)?.some((other) => readsOtherwise(other, same))) continue
    const marker = `[${count - 2} lines unchanged: see between the same two lines in ${source.name} above]`
    parts.push(lines.slice(done, start + 1), [marker])
    references.push({ source: source.callId, name: source.name, at, text: same.join('\n') })
    done = start + count - 1
  }
  return { text: references.length > 0 ? parts.flat().concat(lines.slice(done)).join('\n') : text, references }
}

/** Narrows a run until it starts and ends with a line that its source shows only once. */
function betweenLandmarks(run: Run<Source>, lines: readonly string[], earlier: LineIndex<Source>): Run<Source> {
  const { source, at, start, count } = run
  function isLandmark(line: string): boolean {
    const places = earlier.placesOf(line)
    return places.length <= MAX_PLACES && places.filter((place) => place.source === source).length === 1
  }
  const same = lines.slice(start, start + count)
  const [first, last] = [same.findIndex(isLandmark), same.findLastIndex(isLandmark)]
  return first < 0 ? { ...run, count: 0 } : { source, at: at + first, start: start + first, count: last - first + 1 }
}

/** Whether `other` has the landmarks of `same` around other lines, however many, as two runs of a test may. */
function readsOtherwise(other: readonly string[], same: readonly string[]): boolean {
  const end = other.lastIndexOf(same.at(-1) as string)
  return other.some(
    (opening, at) => at < end && opening === same[0] && same.some((line, index) => line !== other[at + index]),
  )
}
