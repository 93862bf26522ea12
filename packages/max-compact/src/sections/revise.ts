import { didYouMean, t, UserError } from '@dsh-lean/core/internal'
import { change } from '../change.ts'
import type { SectionRule } from '../config.ts'
import type { Commands, Parts } from '../parts.ts'
import { typedScope } from '../typed-scope.ts'
import { leadingNames, pick } from './names.ts'
import { withoutRules, withRule } from './rules.ts'

function ruledName(typed: string, rules: readonly SectionRule[]): string {
  const names = rules.map(({ name }) => name)
  const name = pick(typed, names)
  if (name !== undefined) return name
  throw new UserError(t(`"${typed}" has no rule.`, `“${typed}”没有规则。`), didYouMean(typed, names))
}

/** The subcommands that change or drop the rules that exist. */
export function revisionCommands(parts: Parts): Commands {
  return [
    {
      path: 'section scope',
      args: '<name> <scope…>',
      summary: t("Say whom a section's rule applies to", '设置段落规则的作用范围'),
      async run({ words: [typed = '', ...words] }, { agent }) {
        const { scope, notes } = await typedScope(parts, agent, words)
        return change(parts, agent, {
          title: t(
            `The rule of ${typed} applies to ${scope.join(', ')}.`,
            `${typed} 的规则作用于 ${scope.join(', ')}。`,
          ),
          notes,
          save(draft, { sections }) {
            const name = ruledName(typed, sections)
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
      summary: t('Drop rules', '删除规则'),
      async run(args, { agent }) {
        const { names, rest } = leadingNames(args)
        const kind = pick(rest[0] ?? '', ['hide', 'shadow', 'trim'])
        const ids = rest.slice(kind === undefined ? 0 : 1)
        const scope = ids.length > 0 ? (await typedScope(parts, agent, ids)).scope : undefined
        return change(parts, agent, {
          title: t(`Rules dropped: ${args.text()}`, `已删除规则：${args.text()}`),
          save(draft, { sections }) {
            const named = pick('all', names) ? undefined : names.map((typed) => ruledName(typed, sections))
            const matches = ({ name, rule }: SectionRule) => (named?.includes(name) ?? true) && (kind ?? rule) === rule
            draft.sections = withoutRules(sections, matches, scope)
            if ((named ?? kind ?? scope) && JSON.stringify(draft.sections) === JSON.stringify(sections)) {
              throw new UserError(
                t('No rule matches. /mc section lists them.', '没有匹配的规则。/mc section 可列出全部规则。'),
              )
            }
          },
        })
      },
    },
  ]
}
