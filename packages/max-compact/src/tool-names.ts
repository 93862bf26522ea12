// What a tool's name tells: whether it is ours, which family it is of, and which of the user's patterns match it.
import { createRequire } from 'node:module'
import type picomatch from 'picomatch'

export const DISCOVER = 'mc_discover'
export const CALL = 'mc_call'

export function isGateway(name: string): boolean {
  return name === DISCOVER || name === CALL
}

const MCP_NAME = /^mcp__(.+?)__(.+)$/

export function mcpServerOf(name: string): string | undefined {
  return MCP_NAME.exec(name)?.[1]
}

/** An MCP tool's server, and any other tool's first word: `job` for `job_output`. */
export function familyOf(name: string): string {
  return mcpServerOf(name) ?? name.replace(/(?!^)[_-].*/, '')
}

/** The name that an MCP server itself gives the tool. */
export function shortName(name: string): string {
  return MCP_NAME.exec(name)?.[2] ?? name
}

/** Labels each tool with its family's glob, or with its own name where the family has at most `spelledOut` members. */
export function labelTools(names: Iterable<string>, spelledOut: number): Map<string, string> {
  const prefixOf = (name: string) => (mcpServerOf(name) ? `mcp__${familyOf(name)}__` : name.replace(/(?<=.[_-]).*/, ''))
  const labelled = [...Map.groupBy(new Set(names), prefixOf)].flatMap(([prefix, members]) => {
    const isWhole = prefix.endsWith('__') || members.length > spelledOut
    return members.map((name) => [name, isWhole ? `${prefix}*` : name] as const)
  })
  return new Map(labelled)
}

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
