import { isToolLoader } from '@dsh-lean/core/internal'
import type { Settings } from '../settings.ts'
import { isGlob, matcher } from './patterns.ts'

const CORE_TOOLS = new Set('bash pwsh read write edit glob grep skill ask_user_question'.split(' '))

/** Whether a tool is resident when the user has said nothing. The other editor stands in for a missing `edit`. */
export function isCoreTool(name: string, available: { has(name: string): boolean }): boolean {
  return CORE_TOOLS.has(name) || isToolLoader(name) || (name === 'str_replace_editor' && !available.has('edit'))
}

/** The user's word on a tool, if any. The most specific pattern wins: a name, then the longest glob, then `keep`. */
export function preference({ keep, hide }: Settings['lazy']): (name: string) => 'keep' | 'hide' | undefined {
  const weight = (pattern: string) => (isGlob(pattern) ? pattern.length : Number.MAX_SAFE_INTEGER)
  const rules = [
    ...keep.map((pattern) => ({ pattern, verdict: 'keep' as const })),
    ...hide.map((pattern) => ({ pattern, verdict: 'hide' as const })),
  ]
    .sort((a, b) => weight(b.pattern) - weight(a.pattern))
    .map(({ pattern, verdict }) => ({ matches: matcher(pattern), verdict }))
  return (name) => rules.find(({ matches }) => matches(name))?.verdict
}
