// `/mc section`: the user's rules for sections of the system text, and the diet beneath them.
import {
  type Agent,
  type Args,
  type Block,
  covers,
  didYouMean,
  EVERYONE,
  type Report,
  type Scope,
  type Section,
  type Text,
  UserError,
  warning,
} from '@dsh-lean/core/internal'
import type { SectionRule } from '../config.ts'
import { messages } from '../locales/index.ts'
import { shortSection } from '../plan/diet.ts'
import { KNOWN_SECTIONS } from '../plan/known-texts.ts'
import { isOnDiet, isPolicy, LAYER_SECTION, ruleFor, trim } from '../plan/sections.ts'
import { change, type Commands, describeRule, isSealed, type Plugin } from './change.ts'
import { typedScope } from './scope.ts'
import { tokensOf } from './size.ts'

export function sectionCommands(plugin: Plugin): Commands {
  function add(agent: Agent, title: Text, rules: SectionRule[], notes: Block[] = []): Promise<Report> {
    return change(plugin, agent, {
      title,
      notes: [...notes, ...policyWarnings(rules)],
      editsText: true,
      save: (draft, { sections }) => void (draft.sections = rules.reduce(withRule, sections)),
    })
  }

  return [
    {
      path: 'section',
      aliases: ['section list'],
      summary: messages.helpSections,
      run: (_, { agent }) => list(plugin, agent),
    },
    {
      path: 'section diet',
      summary: messages.helpSectionDiet,
      run: (_, { agent }) =>
        change(plugin, agent, {
          title: messages.sectionDietOn,
          editsText: true,
          save: (draft) => void Object.assign(draft, { sectionDiet: true, wholeSections: [] }),
        }),
    },
    {
      path: 'section hide',
      args: '<name,…> [scope]',
      summary: messages.helpSectionHide,
      async run(args, { agent }) {
        const typed = leadingNames(args)
        const { scope, notes } = await typedScope(plugin, agent, typed.rest)
        const sections = await Promise.all(typed.names.map((name) => liveSection(plugin, agent, name, scope)))
        const rules = sections.map(({ name }) => ({ name, rule: 'hide' as const, scope }))
        const doubts = sections.flatMap(({ doubt }) => (doubt ? warning(doubt) : []))
        const title = messages.sectionsHidden(rules.map(({ name }) => name).join(', '), scope.join(', '))
        return add(agent, title, rules, [...notes, ...doubts])
      },
    },
    {
      path: 'section shadow',
      args: '<name> <text…>',
      summary: messages.helpSectionShadow,
      async run(args, { agent }) {
        const { name } = await liveSection(plugin, agent, args.words[0] ?? '', EVERYONE)
        return add(agent, messages.sectionShadowed(name), [
          { name, rule: 'shadow', text: args.text(1), scope: EVERYONE },
        ])
      },
    },
    {
      path: 'section trim',
      args: '<name> <phrase…>',
      summary: messages.helpSectionTrim,
      async run({ words: [typed = '', ...keep] }, { agent }) {
        const { name, text } = await liveSection(plugin, agent, typed, EVERYONE)
        const phrases = keep.map((phrase) => JSON.stringify(phrase)).join(', ')
        if (text !== '' && trim(text, keep) === '') throw new UserError(messages.noSentence(name, phrases, text))
        return add(agent, messages.sectionTrimmed(name, phrases), [{ name, rule: 'trim', keep, scope: EVERYONE }])
      },
    },
    {
      path: 'section scope',
      args: '<name> <scope…>',
      summary: messages.helpSectionScope,
      async run({ words: [typed = '', ...words] }, { agent }) {
        const { scope, notes } = await typedScope(plugin, agent, words)
        return change(plugin, agent, {
          title: messages.ruleScoped(typed, scope.join(', ')),
          notes,
          save(draft, { sections }) {
            const name = ruledName(
              typed,
              sections.map((rule) => rule.name),
            )
            const newest = sections.findLast((rule) => rule.name === name)
            const others = sections.filter((rule) => rule !== newest)
            draft.sections = newest && withRule(others, { ...newest, scope })
          },
        })
      },
    },
    {
      path: 'section off',
      args: '<name|all> [hide|shadow|trim] [scope…]',
      summary: messages.helpSectionOff,
      run: (args, { agent }) => dropRules(plugin, agent, args),
    },
  ]
}

async function list({ ctx, settings, requests }: Plugin, agent: Agent): Promise<Report> {
  const [stock, now] = [await requests.assemble(agent, 'stock'), await requests.assemble(agent)]
  const chosen = settings.chosen()
  const applied = new Set<SectionRule | undefined>()

  const rows = stock.sections.flatMap((section) => {
    const { name, text } = section
    const size = tokensOf(now.sections.find((other) => other.name === name) ?? section)
    const rule = ruleFor(name, chosen.sections, { isIn: (scope) => covers(ctx, scope, agent) })
    applied.add(rule)
    if (name === LAYER_SECTION && size === 0) return []
    const diet = shortSection(section) === undefined ? messages.unknownWording : messages.diet
    const isDieted = text !== '' && name in KNOWN_SECTIONS && isOnDiet(name, chosen)
    const note = rule ? describeRule(rule) : size === 0 && text !== '' ? messages.comesWithTool : isDieted ? diet : ''
    return [[name, tokensOf(section), size, note]]
  })
  const others = chosen.sections.filter((rule) => !applied.has(rule)).map((rule) => [rule.name, describeRule(rule)])
  const blocks: Block[] = [
    { kind: 'table', head: [messages.section, messages.stock, messages.now, messages.rule], rows },
  ]
  if (others.length > 0) blocks.push({ kind: 'table', head: [messages.notInEffect, messages.rule], rows: others })
  if (chosen.suspended) blocks.unshift(warning(messages.suspended))
  if (isSealed(now)) blocks.push(warning(messages.sealed))
  return { title: messages.sectionList, blocks }
}

/** A section's own rules go first. The diet's is beneath them, and goes only when it has none. */
async function dropRules(plugin: Plugin, agent: Agent, args: Args): Promise<Report> {
  const { names, rest } = leadingNames(args)
  const kind = pick(rest[0] ?? '', ['hide', 'shadow', 'trim'])
  const ids = rest.slice(kind === undefined ? 0 : 1)
  const scope = ids.length > 0 ? (await typedScope(plugin, agent, ids)).scope : undefined
  const isAll = pick('all', names) !== undefined
  let offDiet: string[] = []

  return change(plugin, agent, {
    title: messages.rulesDropped(args.text()),
    notes: () => (offDiet.length > 0 ? [warning(messages.offDiet(offDiet.join(', ')))] : []),
    save(draft, current) {
      const ruled = current.sections.map(({ name }) => name)
      const dieted = Object.keys(KNOWN_SECTIONS).filter((name) => isOnDiet(name, current))
      const named = isAll ? ruled : names.map((typed) => ruledName(typed, [...ruled, ...dieted]))
      const left = current.sections.flatMap((rule) => {
        if (!named.includes(rule.name) || (kind ?? rule.rule) !== rule.rule) return rule
        const kept = scope ? rule.scope.filter((id) => !scope.includes(id)) : []
        return kept.length > 0 ? { ...rule, scope: kept } : []
      })
      const dropsAll = isAll && !kind && !scope
      offDiet = dropsAll ? dieted : named.filter((name) => !ruled.includes(name) && !scope)
      const dropsRule = JSON.stringify(left) !== JSON.stringify(current.sections)
      if (!dropsRule && offDiet.length === 0 && !dropsAll) throw new UserError(messages.noRuleMatches)
      if (dropsRule) draft.sections = left
      if (dropsAll && current.sectionDiet) draft.sectionDiet = false
      else draft.wholeSections.push(...offDiet)
    },
  })
}

export function policyWarnings(rules: readonly SectionRule[]): Block[] {
  return rules.filter(({ name }) => isPolicy(name)).map(({ name, rule }) => warning(messages.policyRuled(name, rule)))
}

/** The rules with `added` in place of any for the same section and scope. */
function withRule(rules: readonly SectionRule[], added: SectionRule): SectionRule[] {
  return [...rules.filter(({ name, scope }) => name !== added.name || scope.join() !== added.scope.join()), added]
}

/** Splits off the leading list of names, which may have spaces after its commas. */
function leadingNames({ words }: Args): { names: string[]; rest: string[] } {
  const length = words.findIndex((word) => !/[,，]$/.test(word)) + 1 || words.length
  return { names: words.slice(0, length).flatMap((word) => word.match(/[^,，]+/g) ?? []), rest: words.slice(length) }
}

function pick(typed: string, names: readonly string[]): string | undefined {
  return names.find((name) => name.toLowerCase() === typed.toLowerCase())
}

function ruledName(typed: string, names: readonly string[]): string {
  const name = pick(typed, names)
  if (name === undefined) throw new UserError(messages.hasNoRule(typed, didYouMean(typed, names)))
  return name
}

/** Checks a name against this session's sections. A rule for other agents alone may name one that only they have. */
async function liveSection(
  { ctx, requests }: Plugin,
  agent: Agent,
  typed: string,
  scope: Scope,
): Promise<Section & { doubt?: Text }> {
  const stock = await requests.assemble(agent, 'stock')
  const names = stock.sections.map(({ name }) => name)
  const section = stock.sections.find(({ name }) => name === pick(typed, names))
  if (section || isSealed(stock)) return section ?? { name: typed, text: '' }
  const doubt = messages.noSection(typed, didYouMean(typed, names))
  if (covers(ctx, scope, agent)) throw new UserError(doubt)
  return { name: typed, text: '', doubt }
}
