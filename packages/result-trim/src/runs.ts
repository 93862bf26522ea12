/** The lines that one result shows. A line that it only refers to is `undefined`, so no reference leads to another. */
export interface Source {
  callId: string
  name: string
  lines: readonly (string | undefined)[]
}

export interface Place<From extends Source> {
  source: From
  at: number
}

/** `count` lines from `start` on, which `source` shows from `at` on. */
export interface Run<From extends Source> extends Place<From> {
  start: number
  count: number
}

/** Lines such as `}` stand everywhere and say nothing about where. A run may hold them, but is not found by them. */
const MIN_TELLING_CHARS = 8
/** Only the newest places of a line are tried, which keeps the search linear. */
const MAX_TRIED = 8

/** Following a reference costs the model attention, so one must replace at least this much. */
const MIN_LINES = 5
const MIN_CHARS = 160

function isTelling(line: string | undefined): line is string {
  return line !== undefined && line.trim().length >= MIN_TELLING_CHARS
}

export function isWorthReferring(lines: readonly string[], minChars: number = MIN_CHARS): boolean {
  return lines.length >= MIN_LINES && lines.reduce((sum, { length }) => sum + length, 0) >= minChars
}

/** Finds lines among those of earlier results. */
export class LineIndex<From extends Source> {
  readonly sources: From[] = []
  readonly #places = new Map<string, Place<From>[]>()
  /** Most files are read once, so a source is indexed only when something is first looked up. */
  #indexed = 0

  /** Every place of a telling line, oldest first. */
  placesOf(line: string): readonly Place<From>[] {
    while (this.#indexed < this.sources.length) this.#index(this.sources[this.#indexed++] as From)
    return this.#places.get(line) ?? []
  }

  /** The stretches of `lines` that the sources show, in order and without overlap. */
  runsIn(lines: readonly string[]): Run<From>[] {
    const runs: Run<From>[] = []
    for (let line = 0, taken = 0; line < lines.length; line = Math.max(line + 1, taken)) {
      let best: Run<From> | undefined
      const places = this.placesOf(lines[line] as string)
      if (places.length === 0) continue
      for (const place of places.slice(-MAX_TRIED)) {
        const run = widen(lines, line, taken, place)
        if (run.count >= (best?.count ?? MIN_LINES)) best = run
      }
      if (!best) continue
      runs.push(best)
      taken = best.start + best.count
    }
    return runs
  }

  #index(source: From): void {
    source.lines.forEach((line, at) => {
      if (!isTelling(line)) return
      const places = this.#places.get(line)
      if (places) places.push({ source, at })
      else this.#places.set(line, [{ source, at }])
    })
  }
}

/** Grows the match of one line in both directions, but not to before `floor`. */
function widen<From extends Source>(
  lines: readonly string[],
  line: number,
  floor: number,
  { source, at }: Place<From>,
): Run<From> {
  const shift = at - line
  let [start, end] = [line, line + 1]
  while (start > floor && lines[start - 1] === source.lines[start - 1 + shift]) start -= 1
  while (end < lines.length && lines[end] === source.lines[end + shift]) end += 1
  return { source, at: start + shift, start, count: end - start }
}
