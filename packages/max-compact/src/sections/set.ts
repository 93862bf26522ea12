import {
  type Agent,
  type Block,
  EVERYONE,
  type Report,
  t,
  type Text,
  UserError,
  warning,
} from '@dsh-lean/core/internal'
import { change } from '../change.ts'
import type { SectionRule } from '../config.ts'
import type { Commands, Parts } from '../parts.ts'
import { typedScope } from '../typed-scope.ts'
import { leadingNames, liveSection } from './names.ts'
import { isPolicy, trim, withRule } from './rules.ts'

export function policyWarnings(rules: readonly SectionRule[]): Block[] {
  return rules
    .filter(({ name }) => isPolicy(name))
    .map(({ name, rule }) =>
      warning(
        t(
          `${name} is policy, and has a ${rule} rule: the model no longer reads all that the host expects of it.`,
          `${name} 属于策略文本，却设有 ${rule} 规则：模型将读不到宿主对它的全部要求。`,
        ),
      ),
    )
}

/** The subcommands that give a section a rule. */
export function ruleCommands(parts: Parts): Commands {
  function add(agent: Agent, title: Text, rules: SectionRule[], notes: Block[] = []): Promise<Report> {
    return change(parts, agent, {
      title,
      notes: [...notes, ...policyWarnings(rules)],
      editsText: true,
      save: (draft, { sections }) => void (draft.sections = rules.reduce(withRule, sections)),
    })
  }

  return [
    {
      path: 'section hide',
      args: '<name,…> [scope]',
      summary: t('Leave sections out', '隐藏段落'),
      async run(args, { agent }) {
        const typed = leadingNames(args)
        const { scope, notes } = await typedScope(parts, agent, typed.rest)
        const sections = await Promise.all(typed.names.map((name) => liveSection(parts, agent, name, scope)))
        const names = sections.map(({ name }) => name)
        const rules = names.map((name) => ({ name, rule: 'hide' as const, scope }))
        const doubts = sections.flatMap(({ doubt }) => (doubt ? warning(doubt) : []))
        const [what, where] = [names.join(', '), scope.join(', ')]
        return add(agent, t(`Hidden for ${where}: ${what}`, `已对 ${where} 隐藏：${what}`), rules, [
          ...notes,
          ...doubts,
        ])
      },
    },
    {
      path: 'section shadow',
      args: '<name> <text…>',
      summary: t("Replace a section's text", '替换段落的文本'),
      async run(args, { agent }) {
        const { name } = await liveSection(parts, agent, args.words[0] ?? '', EVERYONE)
        const rule = { name, rule: 'shadow' as const, text: args.text(1), scope: EVERYONE }
        return add(agent, t(`${name} has your text.`, `${name} 已替换为你的文本。`), [rule])
      },
    },
    {
      path: 'section trim',
      args: '<name> <phrase…>',
      summary: t('Keep only the sentences with any of the phrases', '只保留含有任一短语的句子'),
      async run({ words: [typed = '', ...keep] }, { agent }) {
        const { name, text } = await liveSection(parts, agent, typed, EVERYONE)
        const phrases = keep.map((phrase) => JSON.stringify(phrase)).join(', ')
        if (text !== '' && trim(text, keep) === '') {
          throw new UserError(
            t(`No sentence of ${name} has ${phrases}. It reads: `, `${name} 中没有含 ${phrases} 的句子。原文：`),
            text,
          )
        }
        const title = t(`${name} keeps the sentences with ${phrases}.`, `${name} 只保留含有 ${phrases} 的句子。`)
        return add(agent, title, [{ name, rule: 'trim', keep, scope: EVERYONE }])
      },
    },
  ]
}
