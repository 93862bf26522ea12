import { t } from '@dsh-lean/core/internal'
import { change } from '../change.ts'
import type { Commands, Parts } from '../parts.ts'
import { addSectionDiet } from '../settings.ts'
import { listSections } from './list.ts'
import { revisionCommands } from './revise.ts'
import { ruleCommands } from './set.ts'

export function sectionCommands(parts: Parts): Commands {
  return [
    {
      path: 'section',
      aliases: ['section list'],
      summary: t('List the sections with size and rule', '列出各段落的大小和规则'),
      run: (_, { agent }) => listSections(parts, agent),
    },
    {
      path: 'section diet',
      summary: t('Apply the recommended rules', '应用推荐的规则'),
      run: (_, { agent }) =>
        change(parts, agent, {
          title: t('The recommended rules apply. /mc section shows them.', '已应用推荐的规则，可用 /mc section 查看。'),
          editsText: true,
          save: addSectionDiet,
        }),
    },
    ...ruleCommands(parts),
    ...revisionCommands(parts),
  ]
}
