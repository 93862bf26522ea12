import { findSecrets } from './find.ts'
import type { Finding } from './finding.ts'

/** A finding on one line. */
export interface Spot extends Finding {
  /** The whole secret, which may go on over other lines. */
  value: string
}

/** A line as it was read. It is not safe to send until `redact` has had it. */
export interface RawLine {
  text: string
  spots: readonly Spot[]
  /** Its place in its file, where the prompt does not number it. */
  number?: number
  /** How many characters at its end are not in `text`. */
  more?: number
}

export interface Scan {
  lines: RawLine[]
  /** The secrets in and around the lines. */
  secrets: Spot[]
}

/** How far around a stretch secrets are looked for: past the longest key block, and past the longest token. */
export const MARGIN = { before: 32_768, after: 16_384 }

const NONE: readonly Spot[] = []

/** A stretch of a text, which ends early where it would have more than `mostFound` findings. */
interface Stretch {
  path?: string
  from?: number
  to?: number
  mostFound?: number
}

/** The lines of a stretch of `whole`, with each secret on them, even one that reaches in from outside. */
export async function scan(whole: string, stretch: Stretch = {}): Promise<Scan & { end: number }> {
  const { path, from = 0, to: wantedEnd = whole.length, mostFound = Infinity } = stretch
  const offset = Math.max(0, from - MARGIN.before)
  const text = whole.slice(offset, wantedEnd + MARGIN.after)
  const all = await findSecrets(text, path)
  const to = Math.min(wantedEnd, offset + (all[mostFound]?.start ?? Infinity))
  const found = all
    .filter(({ start }) => offset + start < to + MARGIN.after)
    .map(({ kind, start, end, isDoubtful }): Spot => ({ kind, start, end, isDoubtful, value: text.slice(start, end) }))
  const texts = whole.slice(from, to).split('\n')
  if (texts.at(-1) === '') texts.pop()
  let next = 0
  let lineEnd = from - offset - 1

  const lines = texts.map((line): RawLine => {
    const lineStart = lineEnd + 1
    lineEnd = lineStart + line.length
    let spots: Spot[] | undefined
    for (let spot = found[next]; spot && spot.start < lineEnd; spot = found[++next]) {
      const [start, end] = [spot.start - lineStart, spot.end - lineStart]
      const piece = start < 0 || end > line.length ? pieceOn(line, start, end) : { start, end }
      if (piece.start < piece.end)
        (spots ??= []).push({
          kind: spot.kind,
          start: piece.start,
          end: piece.end,
          isDoubtful: spot.isDoubtful,
          value: spot.value,
        })
      if (spot.end > lineEnd) break
    }
    return { text: line, spots: spots ?? NONE }
  })
  return { lines, secrets: found.filter(({ isDoubtful }) => !isDoubtful), end: to }
}

/** A line's share of a secret of several lines, less the indent, comment sign and quotes of the file around it. */
function pieceOn(line: string, from: number, to: number): { start: number; end: number } {
  if (to <= 0) return { start: 0, end: 0 }
  const start = from >= 0 ? from : (/^\s*(?:(?:\/\/|[#*;>+])\s+)?["'`]?/.exec(line)?.[0].length ?? 0)
  const quote = line.slice(start, to).search(/(?:\\[nr]){0,2}["'`][\s+,.;\\]{0,9}$/)
  return { start, end: quote < 0 ? Math.min(to, line.length) : start + quote }
}
