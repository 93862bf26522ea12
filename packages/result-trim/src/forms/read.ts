// The short form of a `read`. It stays inside the host's envelope, which the host's card looks for.
import type { Reference, TrimRecord } from '../record.ts'
import { isWorthReferring, type LineIndex, type Source } from '../runs.ts'
import { changesSince, REMARK, span } from './changes.ts'

/** What a `read` returned. */
export interface FileWindow {
  path: string
  /** The number of its first line. */
  first: number
  lines: string[]
  footer: string
}

export interface ReadSource extends Source {
  first: number
  /** Its lines, with those that it only refers to. */
  meant: readonly string[]
  footer: string
}

const OPENING = /^<path>([^\n]*)<\/path>\n<type>file<\/type>\n<content>\n/
const CLOSING = '\n</content>'
const LABEL = /^\[(read #\d+)\]$/
const HOW_TO_SEE = '(Reading the same range again shows every line.)'

function unwrap(text: string): { path: string; body: string[]; footer: string } | undefined {
  const [opening, path = ''] = OPENING.exec(text) ?? []
  const end = text.lastIndexOf('\n\n')
  if (!opening || end < opening.length || !text.endsWith(CLOSING)) return undefined
  return { path, body: text.slice(opening.length, end).split('\n'), footer: text.slice(end + 2, -CLOSING.length) }
}

/** Reads the host's form. Any other text, such as an empty file's, gives `undefined`. */
export function parseWindow(text: string): FileWindow | undefined {
  const { path = '', body = [], footer = '' } = unwrap(text) ?? {}
  const first = Number.parseInt(body[0] ?? '', 10)
  if (!(first >= 1) || !body.at(-1)?.startsWith(`${first + body.length - 1}: `)) return undefined
  return { path, first, lines: body.map((line) => line.slice(line.indexOf(' ') + 1)), footer }
}

/** A blank line needs no number between two lines that have theirs. */
export function numbered(lines: readonly string[], first: number): string[] {
  const isInner = (index: number) => index > 0 && index < lines.length - 1
  return lines.map((line, index) => (line === '' && isInner(index) ? '' : `${first + index} ${line}`))
}

/** `label` is the number by which later reads refer to this one. */
export function shortenRead(
  window: FileWindow,
  label: number | undefined,
  earlier?: LineIndex<ReadSource>,
): { text: string; references: Reference[] } {
  const { path, first, lines, footer } = window
  const parts = label !== undefined && isWorthReferring(lines) ? [`[read #${label}]`] : []
  const references: Reference[] = []
  let done = 0
  function showUpTo(end: number): void {
    if (end > done) parts.push(numbered(lines.slice(done, end), first + done).join('\n'))
    done = end
  }

  const { remarks, referable } = compare(window, earlier)
  // A reference ends where there is something to say.
  for (const end of new Set([...remarks.keys(), lines.length].toSorted((a, b) => a - b))) {
    const from = done
    for (const { source, at, start: offset, count } of earlier?.runsIn(referable.slice(from, end)) ?? []) {
      const start = from + offset
      const same = lines.slice(start, start + count)
      if (!isWorthReferring(same)) continue
      const [here, there] = [span(first + start, count), span(source.first + at, count)]
      showUpTo(start)
      parts.push(`[lines ${here} unchanged: see ${here === there ? '' : `lines ${there} of `}${source.name} above]`)
      const name = `${source.name} of ${path}`
      references.push({ source: source.callId, name, at, text: same.join('\n'), number: source.first + at })
      done = start + count
    }
    showUpTo(end)
    parts.push(...(remarks.get(end) ?? []))
  }
  const ending = references.length > 0 ? `${footer}\n${HOW_TO_SEE}` : footer
  const text = `<path>${path}</path>\n<type>file</type>\n<content>\n${parts.join('\n')}\n\n${ending}${CLOSING}`
  return { text, references }
}

/** No line of a read holds a line break, so this matches none. */
const MUST_BE_SHOWN = '\n'

/** Compares a read with each that it may refer to and with the latest, for "unchanged" must hold for that one too. */
function compare(window: FileWindow, earlier?: LineIndex<ReadSource>) {
  const remarks = new Map<number, Set<string>>()
  const referable = [...window.lines]
  const cited = new Set(earlier?.runsIn(window.lines).map(({ source }) => source))
  const latest = earlier?.sources.at(-1)
  for (const source of cited.size > 0 ? (earlier?.sources ?? []) : []) {
    if (source !== latest && !cited.has(source)) continue
    const changes = changesSince(source, window)
    // Where several reads differ in one place, the newest is told of.
    for (const [place] of changes.remarks) remarks.set(place, new Set())
    for (const [place, remark] of changes.remarks) remarks.get(place)?.add(remark)
    if (source === latest) for (const place of changes.rewritten) referable[place] = MUST_BE_SHOWN
  }
  return { remarks, referable }
}

/** Reads the short form back, as far as later reads can refer to it. */
export function readSource(callId: string, text: string, { references }: TrimRecord): ReadSource | undefined {
  const { body: sent = [], footer = '' } = unwrap(text) ?? {}
  const [label = '', ...body] = sent.filter((line) => !REMARK.test(line))
  const name = LABEL.exec(label)?.[1]
  if (name === undefined) return undefined
  const [lines, meant]: [(string | undefined)[], string[]] = [[], []]
  let next = 0
  for (const line of body) {
    if (line.startsWith('[')) {
      for (const hidden of references[next++]?.text.split('\n') ?? []) {
        lines.push(undefined)
        meant.push(hidden)
      }
    } else {
      const shown = line.slice(line.indexOf(' ') + 1)
      lines.push(shown)
      meant.push(shown)
    }
  }
  return { callId, name, first: Number(/\d+/.exec(body[0] ?? '')), lines, meant, footer }
}

/** Whether the model was last given these very lines by reference, and so now asks to see them. */
export function asksAgain({ first, lines }: FileWindow, earlier: readonly ReadSource[]): boolean {
  const last = earlier.findLast((read) => lines.every((line, index) => line === read.meant[first - read.first + index]))
  return last?.lines.slice(first - last.first, first - last.first + lines.length).includes(undefined) ?? false
}
