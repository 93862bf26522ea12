// References in output that has no line numbers. The lines on either side of one stay, and tell the model where to look.
import type { Reference } from '../record.ts'
import { isTelling, isWorthReferring, type LineIndex, type Run, type Source } from '../runs.ts'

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

export function shortenRepeats(text: string, earlier: LineIndex<Source>): { text: string; references: Reference[] } {
  const lines = text.split('\n')
  // Output that quotes a reference, such as a printed log, must not be confused with one.
  if (lines.some(isMarker)) return { text, references: [] }
  const parts: string[][] = []
  const references: Reference[] = []
  let done = 0
  for (const found of earlier.runsIn(lines)) {
    const run = betweenLandmarks(found, lines)
    const { source, at, start, count } = run
    const same = lines.slice(start, start + count)
    if (!isWorthReferring(same.slice(1, -1), MIN_CHARS) || isAmbiguous(run, same, earlier)) continue
    const marker = `[${count - 2} lines unchanged: see between the same two lines in ${source.name} above]`
    parts.push(lines.slice(done, start + 1), [marker])
    references.push({ source: source.callId, name: source.name, at, text: same.join('\n') })
    done = start + count - 1
  }
  return { text: references.length > 0 ? parts.flat().concat(lines.slice(done)).join('\n') : text, references }
}

/** Narrows a run until it starts and ends with a telling line. */
function betweenLandmarks({ source, at, start, count }: Run<Source>, lines: readonly string[]): Run<Source> {
  const same = lines.slice(start, start + count)
  const [first, last] = [same.findIndex(isTelling), same.findLastIndex(isTelling)]
  return { source, at: at + first, start: start + first, count: last - first + 1 }
}

/** Whether an output of the same name has the same landmarks around other lines, as two runs of a test may. */
function isAmbiguous({ source: { name }, count }: Run<Source>, same: string[], earlier: LineIndex<Source>): boolean {
  const places = earlier.placesOf(same[0] as string)
  if (places.length > MAX_PLACES) return true
  return places.some(
    ({ source, at }) =>
      source.name === name &&
      source.lines[at + count - 1] === same.at(-1) &&
      same.some((line, index) => line !== source.lines[at + index]),
  )
}
