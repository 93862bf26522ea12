import { distance } from 'fastest-levenshtein'
import { messages } from './locales/index.ts'
import type { Text } from './report.ts'

const lettersOf = (word: string) => word.toLowerCase().split('').sort().join('')

/** The candidates that `typed` may be a slip for, closest first. */
export function nearest(typed: string, candidates: Iterable<string>, limit = 1): string[] {
  const wanted = typed.toLowerCase()
  // Two edits make any short word of any other, so there they count only as letters that changed places.
  const tolerance = Math.max(1, wanted.length / 3)
  const isShuffled = (candidate: string) => lettersOf(candidate) === lettersOf(wanted)
  return [...candidates]
    .filter((candidate) => Math.abs(candidate.length - wanted.length) <= tolerance)
    .map((candidate) => ({ candidate, edits: distance(wanted, candidate.toLowerCase()) }))
    .filter(({ candidate, edits }) => edits <= tolerance || (edits === 2 && isShuffled(candidate)))
    .sort(
      (a, b) => a.edits - b.edits || Number(b.candidate.startsWith(wanted)) - Number(a.candidate.startsWith(wanted)),
    )
    .slice(0, limit)
    .map(({ candidate }) => candidate)
}

/** A sentence, with a leading space, that suggests the nearest candidate; empty when none is near. */
export function didYouMean(typed: string, candidates: Iterable<string>): Text {
  const [guess] = nearest(typed, candidates)
  return guess === undefined ? '' : messages.didYouMean(guess)
}
