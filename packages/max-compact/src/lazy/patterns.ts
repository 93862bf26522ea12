import { createRequire } from 'node:module'
import type picomatch from 'picomatch'

export function isGlob(pattern: string): boolean {
  return /[*?[{]/.test(pattern)
}

/** Tests names against a tool's name or a glob, in any letter case. */
export function matcher(pattern: string): (name: string) => boolean {
  if (!isGlob(pattern)) return (name) => name.toLowerCase() === pattern.toLowerCase()
  // Loaded on first use, and synchronously, since an assembly cannot wait.
  return (createRequire(import.meta.url)('picomatch') as typeof picomatch)(pattern, { nocase: true })
}

/** A comma separates patterns, except inside a glob's braces. */
export function patternsIn(words: readonly string[]): string[] {
  return words.flatMap((word) => (word.includes('{') ? word : (word.match(/[^,，]+/g) ?? [])))
}

/** The names that any of the user's comma- or space-separated patterns match. */
export function matching(words: readonly string[], names: readonly string[]): string[] {
  const matchers = patternsIn(words).map(matcher)
  return names.filter((name) => matchers.some((matches) => matches(name)))
}
