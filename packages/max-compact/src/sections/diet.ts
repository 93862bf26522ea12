import type { SectionRule } from '../config.ts'

const hide = (name: string): SectionRule => ({ name, rule: 'hide', scope: ['all'] })
const trim = (name: string, ...keep: string[]): SectionRule => ({ name, rule: 'trim', keep, scope: ['all'] })

/** What only concerns developing DSH, or repeats a tool's own description. A trim keeps the sentence that adds something. */
const DIET: readonly SectionRule[] = [
  hide('harness:source'),
  hide('app:web-surface'),
  trim('tool:read', 'not shell'),
  trim('tool:glob', 'not shell'),
  trim('tool:grep', 'not shell'),
]

/** The rules with the recommended set added, except for sections that they already settle for everyone. */
export function withDiet(rules: readonly SectionRule[]): SectionRule[] {
  const isSettled = (name: string) => rules.some((rule) => rule.name === name && rule.scope.includes('all'))
  return [...DIET.filter(({ name }) => !isSettled(name)), ...rules]
}
