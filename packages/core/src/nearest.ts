import { distance } from 'fastest-levenshtein'
import { t, type Text } from './report.ts'

/** The candidates that `typed` may be a slip for, closest first. */
export function nearest(typed: string, candidates: Iterable<string>, limit = 1): string[] {
  const wanted = typed.toLowerCase()
  const tolerance = Math.max(2, wanted.length / 3)
  return [...candidates]
    .filter((candidate) => Math.abs(candidate.length - wanted.length) <= tolerance)
    .map((candidate) => ({ candidate, edits: distance(wanted, candidate.toLowerCase()) }))
    .filter(({ edits }) => edits <= tolerance)
    .sort((a, b) => a.edits - b.edits)
    .slice(0, limit)
    .map(({ candidate }) => candidate)
}

/** A sentence, with a leading space, that suggests the nearest candidate; empty when none is near. */
export function didYouMean(typed: string, candidates: Iterable<string>): Text {
  const [guess] = nearest(typed, candidates)
  return guess === undefined ? '' : t(` Did you mean "${guess}"?`, `是否想输入“${guess}”？`)
}
