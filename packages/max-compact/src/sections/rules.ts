import { type Prompt, resolveVariables, type Scope, setText } from '@dsh-lean/core/internal'
import type { SectionRule } from '../config.ts'
import { sentencesOf } from '../sentences.ts'

/** Gives each section the last of its rules that `applies`. A section that the host left empty stays so. */
export function applyRules(prompt: Prompt, rules: readonly SectionRule[], applies: (scope: Scope) => boolean): void {
  for (const section of prompt.sections) {
    const rule = ruleFor(section.name, rules, applies)
    if (!rule || section.text === '') continue
    setText(prompt, section, textUnder(rule, resolveVariables(prompt, section.text)))
  }
}

/** A rule for some agents wins over one for everyone; between equals, the later one. */
export function ruleFor(
  name: string,
  rules: readonly SectionRule[],
  applies: (scope: Scope) => boolean,
): SectionRule | undefined {
  const fitting = rules.filter((rule) => rule.name === name && applies(rule.scope))
  return fitting.findLast(({ scope }) => !scope.includes('all')) ?? fitting.at(-1)
}

const trimmed = new WeakMap<SectionRule, { from: string; to: string }>()

function textUnder(rule: SectionRule, text: string): string {
  if (rule.rule !== 'trim') return rule.rule === 'shadow' ? rule.text : ''
  const known = trimmed.get(rule)
  if (known?.from === text) return known.to
  const to = trim(text, rule.keep) || text
  trimmed.set(rule, { from: text, to })
  return to
}

/** The sentences that hold any of the phrases, in any letter case. */
export function trim(text: string, phrases: readonly string[]): string {
  const isKept = (sentence: string) => phrases.some((phrase) => sentence.toLowerCase().includes(phrase.toLowerCase()))
  return sentencesOf(text).filter(isKept).join('').trim()
}

/** The rules with `added` in place of any for the same section and scope. */
export function withRule(rules: readonly SectionRule[], added: SectionRule): SectionRule[] {
  return [...rules.filter(({ name, scope }) => name !== added.name || scope.join() !== added.scope.join()), added]
}

/** The rules less those that `matches`; given a scope, less only those ids. */
export function withoutRules(
  rules: readonly SectionRule[],
  matches: (rule: SectionRule) => boolean,
  scope?: Scope,
): SectionRule[] {
  return rules.flatMap((rule) => {
    if (!matches(rule)) return rule
    const left = scope ? rule.scope.filter((id) => !scope.includes(id)) : []
    return left.length > 0 ? { ...rule, scope: left } : []
  })
}

export function isPolicy(name: string): boolean {
  return name.endsWith(':policy')
}
