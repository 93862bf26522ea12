import { type Block, didYouMean, joinText, t, type Text, UserError, warning } from '@dsh-lean/core/internal'
import { change } from '../change.ts'
import type { Commands, Parts } from '../parts.ts'
import { isGateway } from './gateway-schemas.ts'
import { matching, patternsIn } from './patterns.ts'

/** `/mc lazy keep|hide|default`: the user's word on which tools are resident. */
export function residencyCommands(parts: Parts): Commands {
  const command = (verb: 'keep' | 'hide' | 'default', summary: Text, done: Text): Commands[number] => ({
    path: `lazy ${verb}`,
    args: '<tool or glob…>',
    summary,
    run({ words }, { agent }) {
      const patterns = patternsIn(words)
      const fixed = patterns.find(isGateway)
      if (fixed) throw new UserError(t(`${fixed} is always resident.`, `${fixed} 始终常驻。`))
      const names = [...parts.surfaces.of(agent).catalog.inherited.keys()]
      return change(parts, agent, {
        title: joinText([done, patterns.join(', ')]),
        notes: verb === 'default' ? [] : unmatched(patterns, names),
        save(draft, { lazy }) {
          // The newest word replaces each earlier one that it covers.
          const covered = matching(patterns, [...lazy.keep, ...lazy.hide]).concat(patterns)
          for (const list of ['keep', 'hide'] as const) {
            draft.lazy[list] = [
              ...lazy[list].filter((old) => !covered.includes(old)),
              ...(list === verb ? patterns : []),
            ]
          }
        },
      })
    },
  })

  return [
    command('keep', t('Make tools resident', '让工具常驻'), t('Resident: ', '常驻：')),
    command('hide', t('Defer tools', '让工具按需加载'), t('Deferred: ', '按需：')),
    command('default', t('Drop a keep or a hide', '撤销 keep 或 hide'), t('Back to the default: ', '恢复默认：')),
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
