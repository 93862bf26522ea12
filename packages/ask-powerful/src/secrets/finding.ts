import { capturesOf } from './patterns.ts'

/** A stretch of text that is a secret, or may be one. */
export interface Finding {
  /** What it is, such as `password`, or for a vendor's key whose it is. */
  kind: string
  start: number
  end: number
  /** It stays in the prompt, and the card points it out. */
  isDoubtful?: boolean
}

/** The captures of `pattern` that `accepts` takes for secrets. */
export function findAll(text: string, pattern: RegExp, kind: string, accepts: (value: string) => boolean): Finding[] {
  const found: Finding[] = []
  for (const { value, start, end } of capturesOf(text, pattern)) if (accepts(value)) found.push({ kind, start, end })
  return found
}

/** In order and apart. Of findings that overlap, the secrets become one, and a doubtful one gives way. */
export function withoutOverlaps<Found extends Finding>(findings: Found[]): Found[] {
  if (findings.length < 2) return findings
  const kept: Found[] = []
  for (const finding of findings.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = kept.at(-1)
    if (!last || finding.start >= last.end) kept.push(finding)
    else if (finding.isDoubtful) continue
    else if (last.isDoubtful) kept[kept.length - 1] = finding
    else if (finding.end > last.end) kept[kept.length - 1] = { ...last, end: finding.end }
  }
  return kept
}

/** Returns a test of whether a stretch overlaps one of `findings`. Both must come in order. */
export function overlapWith(findings: readonly Finding[]): (start: number, end: number) => boolean {
  let next = 0
  return (start, end) => {
    while ((findings[next]?.end ?? Infinity) <= start) next += 1
    return (findings[next]?.start ?? Infinity) < end
  }
}
