import type { Part } from './part.ts'

/**
 * Shares `room` fairly. The smallest part goes first, and takes at most an equal share of what is left, so what one
 * does not need goes to the others. Returns each part as it fits: the same object, a cut one, or `undefined`.
 */
export function fitParts(parts: readonly Part[], room: number, sizeOf: (part: Part) => number): (Part | undefined)[] {
  const fitted: (Part | undefined)[] = parts.map(() => undefined)
  const bySize = parts.map((part, index) => ({ part, index, size: sizeOf(part) })).sort((a, b) => a.size - b.size)
  let left = room
  for (const [done, { part, index, size }] of bySize.entries()) {
    const share = left / (parts.length - done)
    const kept = size <= share ? part : cutToFit(part, (cut) => sizeOf(cut) <= share)
    fitted[index] = kept
    if (kept) left -= sizeOf(kept)
  }
  return fitted
}

/** Cuts at a line end, and inside the first line only when not even that one fits. */
function cutToFit(part: Part, fits: (part: Part) => boolean): Part | undefined {
  const [first] = part.lines
  if (!first) return undefined
  const withLines = (count: number): Part => ({ ...part, lines: part.lines.slice(0, count), cut: 'at-line-end' })
  const withChars = (count: number): Part => {
    const text = first.text.slice(0, count).replace(/[\ud800-\udbff]$/, '')
    const secrets = first.secrets.slice(0, text.split('[REDACTED:').length - 1)
    return { ...part, lines: [{ text, secrets }], cut: 'in-mid-line' }
  }
  return largest(part.lines.length - 1, withLines, fits) ?? largest(first.text.length - 1, withChars, fits)
}

/** The largest of `make(1)` to `make(most)` that fits. */
function largest(most: number, make: (count: number) => Part, fits: (part: Part) => boolean): Part | undefined {
  let [low, high] = [0, most]
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    if (fits(make(middle))) low = middle
    else high = middle - 1
  }
  return low === 0 ? undefined : make(low)
}
