// What a request's system text says.
import { isPersonaSection, rememberFor, rememberRecent, type Scope, type Section } from '@dsh-lean/core/internal'
import type { SectionRule } from '../config.ts'
import { PLUGIN } from '../names.ts'
import type { Settings } from '../settings.ts'
import { mcpServerOf } from '../tool-names.ts'
import { shortSection } from './diet.ts'
import type { ToolPlan } from './tools.ts'

export const LAYER_SECTION = `${PLUGIN}:prompt`

export interface SectionPlan {
  /** The new text of each section that changes, by name. */
  texts: Map<string, string>
  /** The sections that left with their tools, and come back with any one of them. */
  guidance: { tools: ReadonlySet<string>; text: string }[]
  /** The text of the policy sections, which may tell the model to call a deferred tool. */
  policy: string
}

/** What concerns one agent alone. */
export interface Audience {
  isIn(scope: Scope): boolean
  /** The prompt layer's text and file, if the agent gets them. */
  layer: string
}

export function planSections(
  sections: readonly Section[],
  settings: Settings,
  { tools, deferred }: Pick<ToolPlan, 'tools' | 'deferred'>,
  audience: Audience,
): SectionPlan {
  const plan: SectionPlan = { texts: new Map(), guidance: [], policy: '' }
  const persona = personaFor(settings, audience)
  for (const section of sections) {
    const { name } = section
    let text = ruledText(section, settings, audience)
    const owners = text !== '' && deferred.size > 0 ? ownersOf(tools)(name) : new Set<string>()
    if (owners.size > 0 && owners.isSubsetOf(deferred)) {
      plan.guidance.push({ tools: owners, text })
      text = ''
    }
    if (persona !== undefined && isPersonaSection(name)) text = name.endsWith('-suffix') ? '' : persona
    if (name === LAYER_SECTION) text = audience.layer
    if (isPolicy(name)) plan.policy += `${text}\n`
    if (text !== section.text) plan.texts.set(name, text)
  }
  return plan
}

/** The user's persona, if it replaces this agent's. */
export function personaFor({ persona }: Settings, audience: Pick<Audience, 'isIn'>): string | undefined {
  return persona.text && audience.isIn(persona.scope) ? persona.text : undefined
}

/** The user's rule wins over the diet. A section that the host left empty stays so. */
function ruledText(section: Section, settings: Settings, audience: Audience): string {
  if (section.text === '') return ''
  const rule = ruleFor(section.name, settings.sections, audience)
  if (!rule) return (isOnDiet(section.name, settings) ? shortSection(section) : undefined) ?? section.text
  if (rule.rule !== 'trim') return rule.rule === 'shadow' ? rule.text : ''
  // When no phrase matches, the wording has changed since the rule was made.
  return trimmedBy(rule)(section.text) || section.text
}

export function isOnDiet(name: string, { sectionDiet, wholeSections }: Settings): boolean {
  return sectionDiet && !wholeSections.includes(name)
}

/** A rule for some agents wins over one for everyone; between equals, the later one. */
export function ruleFor(
  name: string,
  rules: readonly SectionRule[],
  audience: Pick<Audience, 'isIn'>,
): SectionRule | undefined {
  const fitting = rules.filter((rule) => rule.name === name && audience.isIn(rule.scope))
  return fitting.findLast(({ scope }) => !scope.includes('all')) ?? fitting.at(-1)
}

export function isPolicy(name: string): boolean {
  return name.endsWith(':policy')
}

/** The tools that a section is about: `tool:read` has one, `tool:jobs` three, and `mcp:github` all of that server's. */
const ownersOf = rememberFor((tools: ToolPlan['tools']) =>
  rememberRecent(256, (section: string): ReadonlySet<string> => {
    const names = [...tools.keys()]
    if (section === 'mcp-resource-servers')
      return new Set(names.filter((name) => /^(list|read)_mcp_resource/.test(name)))
    const [, kind, topic = ''] = /^(tool|mcp):(.+)/.exec(section) ?? []
    if (kind === undefined) return new Set()
    if (kind === 'mcp') return new Set(names.filter((name) => name.startsWith(`mcp__${topic}__`)))
    if (tools.has(topic)) return new Set([topic])
    const words = [topic, topic.replace(/s$/, '')]
    return new Set(names.filter((name) => !mcpServerOf(name) && name.split('_').some((word) => words.includes(word))))
  }),
)

const trimmedBy = rememberFor(({ keep }: { keep: string[] }) => rememberRecent(4, (text: string) => trim(text, keep)))

/** The sentences that hold any of the phrases, in any letter case. */
export function trim(text: string, phrases: readonly string[]): string {
  // A wrapped line and "e.g." end no sentence. The copy has the same length, so its offsets hold for the text.
  const unwrapped = text.replace(/(?<!\n)\n(?=[ \t]*\p{Ll})/gu, ' ').replace(/\b(e\.g|i\.e)\./g, '$1,')
  const segments = new Intl.Segmenter('en', { granularity: 'sentence' }).segment(unwrapped)
  const sentences = Array.from(segments, ({ index, segment }) => text.slice(index, index + segment.length))
  const isKept = (sentence: string) => phrases.some((phrase) => sentence.toLowerCase().includes(phrase.toLowerCase()))
  return sentences.filter(isKept).join('').trim()
}
