// A line that was removed leaves nothing to show, and one that moved is still "unchanged". Without a word about them,
// a read of a changed file could be made of references alone.
import { isWorthReferring, LineIndex, type Run, type Source } from '../runs.ts'
import type { FileWindow, ReadSource } from './read.ts'

/** What differs between an earlier read and a new one. Places are indexes into the new one's lines. */
export interface Changes {
  /** What to say before a line. */
  remarks: [place: number, remark: string][]
  /** Lines that the earlier read had otherwise. */
  rewritten: number[]
}

/** `count` lines from `start` on, which the earlier read has from `at` on. */
type Match = Omit<Run<Source>, 'source'>

export const REMARK: RegExp = /^\[lines? [\d-]+ (?:of read #\d+ (?:is|are) no longer here|moved or copied here: .*)\]$/

export const span = (first: number, count: number): string => `${first}-${first + count - 1}`

export function changesSince(before: ReadSource, { first, lines, footer }: FileWindow): Changes {
  const index = new LineIndex()
  index.sources.push({ ...before, lines: before.meant })
  const runs = index.runsIn(lines).filter(({ start, count }) => isWorthReferring(lines.slice(start, start + count)))
  const changes: Changes = { remarks: [], rewritten: [] }
  if (runs.length === 0) return changes

  // Lines beyond the edge of a read are not missing, unless the file ends there too.
  const top = first === 1 ? [{ start: 0, at: 0, count: 0 }] : []
  const bottom = endsFile(footer) ? [{ start: lines.length, at: before.meant.length, count: 0 }] : []
  const stayed = inOrder(runs)
  const matches: Match[] = [...top, ...stayed, ...bottom]
  const strays = runs.filter((run) => !stayed.includes(run))
  const kept = new Set(strays.flatMap(({ at, count }) => range(at, at + count)))
  const brought = new Set(strays.flatMap(({ start, count }) => range(start, start + count)))
  // A block that is out of order may only resemble another. It moved if the earlier read had something else there.
  const moved = new Set(
    strays.filter(
      ({ start, at }) =>
        before.meant[first + start - before.first] !== undefined && lines[before.first + at - first] !== undefined,
    ),
  )

  for (const [place, next] of matches.slice(1).entries()) {
    const last = matches[place] as Match
    const here = range(last.start + last.count, next.start).filter((start) => !brought.has(start))
    const there = range(last.at + last.count, next.at).filter((at) => !kept.has(at))
    const removed = removals(there, here, (at, start) => before.meant[at] === lines[start])
    for (const { start = next.start, at, count } of removed ?? []) {
      const number = before.first + at
      const subject =
        count === 1 ? `line ${number} of ${before.name} is` : `lines ${span(number, count)} of ${before.name} are`
      changes.remarks.push([start, `[${subject} no longer here]`])
    }
    const wasInView = (last.count > 0 || before.first === 1) && (next.count > 0 || endsFile(before.footer))
    if (!removed && (wasInView || there.length > 0)) changes.rewritten = changes.rewritten.concat(here)
    for (const run of wasInView ? strays : []) if (run.start >= last.start && run.start < next.start) moved.add(run)
  }
  for (const { start, at, count } of moved) {
    const origin = `from lines ${span(before.first + at, count)} of ${before.name}`
    changes.remarks.push([start, `[lines ${span(first + start, count)} moved or copied here: ${origin}]`])
  }
  return changes
}

/** The runs that kept their order. Of two that crossed, the longer counts as having stayed. */
function inOrder<One extends Match>(runs: One[]): One[] {
  const stayed: One[] = []
  for (const run of runs.toSorted((a, b) => b.count - a.count)) {
    if (stayed.every(({ start, at }) => (start - run.start) * (at - run.at) > 0)) stayed.push(run)
  }
  return stayed.toSorted((a, b) => a.start - b.start)
}

const endsFile = (footer: string) => footer.startsWith('(End of file')
const range = (from: number, to: number) => Array.from({ length: to - from }, (_, index) => from + index)

/** The stretches of `there` that `here` lacks, or `undefined` if `here` has a line of its own, which shows the change. */
function removals(there: number[], here: number[], isSame: (at: number, start: number) => boolean) {
  const stretches: { start: number | undefined; at: number; count: number }[] = []
  let found = 0
  for (const at of there) {
    const [start, last] = [here[found], stretches.at(-1)]
    if (start !== undefined && isSame(at, start)) found += 1
    else if (last && last.at + last.count === at) last.count += 1
    else stretches.push({ start, at, count: 1 })
  }
  return found === here.length ? stretches : undefined
}
