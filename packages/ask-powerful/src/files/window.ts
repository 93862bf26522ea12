/** A file's text, from its start or from some way in. */
export interface Stream {
  /** While `isCounting`, a number may stand for so many characters with no line end among them. */
  chunks: (isCounting: () => boolean) => AsyncIterable<string | number>
  /** How many line ends come before the first chunk. */
  skipped: number
}

/** A stretch of a file, with `\n` line ends. */
export interface Window {
  /** The stream's first characters. */
  opening: string
  /** The end of what comes before the wanted line. */
  before: string
  /** From the wanted line on. Empty if the file ends first. */
  text: string
  /** How many lines come before `text`. */
  skipped: number
  /** For each line that `text` has only the start of, by its index there, how many characters are missing. */
  dropped: Map<number, number>
  /** It had enough characters before it had the wanted lines. */
  isFull: boolean
}

export interface Wanted {
  start: number
  lines: number
  chars: number
  /** How many characters to keep on each side. */
  margin: { before: number; after: number }
}

/** A longer line is cut when room is short, so that the lines behind it can be shown. */
export const LONG_LINE = 1000
const OPENING_CHARS = 200

/** Reads until it has the wanted lines or characters, and the margin. Memory does not grow with the file or a line. */
export async function readWindow(
  { chunks, skipped }: Stream,
  { start, lines, chars, margin }: Wanted,
): Promise<Window> {
  const dropped = new Map<number, number>()
  let [opening, before, text] = ['', '', '']
  // A long line counts only as much as would be shown of it at the least.
  let [counted, index, lineLength] = [0, 0, 0]
  let enough = chars + margin.after

  for await (const chunk of withoutCarriageReturns(chunks(() => dropped.has(index)))) {
    if (typeof chunk === 'number') {
      dropped.set(index, (dropped.get(index) ?? 0) + chunk)
      continue
    }
    opening += chunk.slice(0, OPENING_CHARS - opening.length)
    let offset = 0
    while (skipped < start - 1 && offset < chunk.length) {
      offset = chunk.indexOf('\n', offset) + 1 || chunk.length
      if (chunk[offset - 1] === '\n') skipped += 1
    }
    if (offset > 0) before = (offset < margin.before ? before : '').concat(chunk.slice(0, offset)).slice(-margin.before)

    while (offset < chunk.length && counted <= enough) {
      const lineEnd = chunk.indexOf('\n', offset)
      const length = (lineEnd < 0 ? chunk.length : lineEnd) - offset
      const room = dropped.has(index) ? 0 : Math.max(2 * LONG_LINE - lineLength, chars + margin.after - text.length, 0)
      text += chunk.slice(offset, offset + Math.min(length, room))
      if (length > room) dropped.set(index, (dropped.get(index) ?? 0) + length - room)
      lineLength += length
      offset += length + 1
      if (lineEnd < 0) break
      text += '\n'
      counted += Math.min(lineLength, LONG_LINE) + 1
      lineLength = 0
      if (++index === lines) enough = Math.min(enough, counted + margin.after)
    }
    if (counted > enough) break
  }

  const endsInMidLine = before !== '' && !before.endsWith('\n')
  return {
    opening,
    before,
    text,
    dropped,
    isFull: counted > enough && index < lines,
    skipped: skipped + (endsInMidLine ? 1 : 0),
  }
}

async function* withoutCarriageReturns(chunks: AsyncIterable<string | number>): AsyncIterable<string | number> {
  let held = ''
  for await (const chunk of chunks) {
    if (typeof chunk === 'number') {
      yield chunk
      continue
    }
    const text = withUnixLineEnds(held + chunk)
    held = text.endsWith('\r') ? '\r' : ''
    yield text.slice(0, text.length - held.length)
  }
}

export function withUnixLineEnds(text: string): string {
  return text.replaceAll('\r\n', '\n')
}

/** The offset just past the first `count` lines. */
export function endOfLines(text: string, count: number): number {
  let offset = 0
  for (let line = 0; line < count && offset < text.length; line += 1) {
    offset = text.indexOf('\n', offset) + 1 || text.length
  }
  return offset
}
