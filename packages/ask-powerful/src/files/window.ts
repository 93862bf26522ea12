/** A file's text, from its start or from some way in. */
export interface Stream {
  chunks: AsyncIterable<string>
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
}

const OPENING_CHARS = 200

/** Reads from line `start` until it has more than `after` characters. Memory does not grow with the file. */
export async function readWindow(
  { chunks, skipped }: Stream,
  start: number,
  keep: { before: number; after: number },
): Promise<Window> {
  let opening = ''
  let text = ''
  const passed: string[] = []
  let passedChars = 0

  for await (const chunk of chunks) {
    opening += chunk.slice(0, OPENING_CHARS - opening.length)
    let offset = 0
    while (skipped < start - 1 && offset < chunk.length) {
      const lineEnd = chunk.indexOf('\n', offset)
      offset = lineEnd < 0 ? chunk.length : lineEnd + 1
      if (lineEnd >= 0) skipped += 1
    }
    if (offset > 0) {
      passed.push(chunk.slice(0, offset))
      passedChars += offset
      while (passedChars - (passed[0]?.length ?? 0) > keep.before) passedChars -= passed.shift()?.length ?? 0
    }
    text += chunk.slice(offset)
    // Taking out the \r of each line end can halve it.
    if (text.length > 2 * keep.after) break
  }

  const before = withUnixLineEnds(passed.join('').slice(-keep.before))
  const endsInMidLine = before !== '' && !before.endsWith('\n')
  return { opening, before, text: withUnixLineEnds(text), skipped: skipped + (endsInMidLine ? 1 : 0) }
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
