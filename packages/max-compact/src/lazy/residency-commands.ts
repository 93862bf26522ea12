import { type Block, didYouMean, joinText, t, type Text, UserError, warning } from '@dsh-lean/core/internal'
import { change } from '../change.ts'
import type { Commands, Parts } from '../parts.ts'
import type { Settings } from '../settings.ts'
import { isGateway } from './gateway-schemas.ts'
import { matching, patternsIn } from './patterns.ts'
import { preference } from './residency.ts'

type Verb = 'keep' | 'hide' | 'default'
type Lazy = Settings['lazy']

/** `/mc lazy keep|hide|default`: the user's word on which tools are resident. */
export function residencyCommands(parts: Parts): Commands {
  const command = (verb: Verb, summary: Text, done: Text): Commands[number] => ({
    path: `lazy ${verb}`,
    args: '<tool or glob…>',
    summary,
    run({ words }, { agent }) {
      const patterns = patternsIn(words)
      const fixed = patterns.find(isGateway)
      if (fixed) throw new UserError(t(`${fixed} is always resident.`, `${fixed} 始终常驻。`))
      const names = [...parts.surfaces.of(agent).catalog.inherited.keys()]
      const { lazy } = parts.settings.chosen()
      const after = { ...lazy, ...revised(lazy, verb, patterns) }
      return change(parts, agent, {
        title: joinText([done, patterns.join(', ')]),
        notes: [
          ...unmatched(patterns, verb === 'default' ? [...names, ...lazy.keep, ...lazy.hide] : names),
          ...overruled(after, verb, matching(patterns, names)),
        ],
        save: (draft, current) => void Object.assign(draft.lazy, revised(current.lazy, verb, patterns)),
      })
    },
  })

  return [
    command('keep', t('Make tools resident', '让工具常驻'), t('Resident: ', '常驻：')),
    command('hide', t('Defer tools', '让工具按需加载'), t('Deferred: ', '按需：')),
    command('default', t('Drop a keep or a hide', '撤销 keep 或 hide'), t('Back to the default: ', '恢复默认：')),
  ]
}

/** The newest word replaces each earlier one that it covers. */
function revised({ keep, hide }: Lazy, verb: Verb, patterns: string[]): Pick<Lazy, 'keep' | 'hide'> {
  const covered = matching(patterns, [...keep, ...hide]).concat(patterns)
  const next = (list: string[], own: Verb) => [
    ...list.filter((old) => !covered.includes(old)),
    ...(own === verb ? patterns : []),
  ]
  return { keep: next(keep, 'keep'), hide: next(hide, 'hide') }
}

const MAX_NAMED = 10

function overruled(lazy: Lazy, verb: Verb, names: string[]): Block[] {
  const preferred = preference(lazy)
  const stuck = names.filter((name) => (preferred(name) ?? 'default') !== verb)
  if (stuck.length === 0) return []
  const shown = [...stuck.slice(0, MAX_NAMED), ...(stuck.length > MAX_NAMED ? ['…'] : [])].join(', ')
  return [
    warning(
      t(
        `An earlier glob still decides for ${shown}. To overrule it, keep or hide a tool by its name.`,
        `${shown} 仍由先前的通配规则决定。按工具名 keep 或 hide 即可覆盖。`,
      ),
    ),
  ]
}

/** Not an error: the tool may belong to another preset, or to a server that has yet to connect. */
function unmatched(patterns: string[], names: string[]): Block[] {
  return patterns
    .filter((pattern) => matching([pattern], names).length === 0)
    .map((pattern) => {
      const none = t(`No tool of this session matches "${pattern}".`, `本会话没有与“${pattern}”匹配的工具。`)
      return warning(joinText([none, didYouMean(pattern, names)]))
    })
}
