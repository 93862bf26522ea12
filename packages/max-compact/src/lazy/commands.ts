import { t } from '@dsh-lean/core/internal'
import { change } from '../change.ts'
import type { Commands, Parts } from '../parts.ts'
import { listTools } from './list.ts'
import { releaseCommands } from './release.ts'
import { residencyCommands } from './residency-commands.ts'

export function lazyCommands(parts: Parts): Commands {
  return [
    {
      path: 'lazy on',
      summary: t('Defer all but the resident tools', '只保留常驻工具，其余按需加载'),
      run: (_, { agent }) =>
        change(parts, agent, {
          title: t('Lazy tools are on.', '按需工具已开启。'),
          save(draft) {
            draft.lazy.enabled = true
            draft.suspended = false
          },
        }),
    },
    {
      path: 'lazy off',
      summary: t('List every tool again', '重新列出全部工具'),
      run: (_, { agent }) =>
        change(parts, agent, {
          title: t('Lazy tools are off.', '按需工具已关闭。'),
          save: (draft) => void (draft.lazy.enabled = false),
        }),
    },
    {
      path: 'lazy mode stable',
      summary: t('Keep the tool list fixed (the default)', '工具列表保持不变（默认）'),
      run: (_, { agent }) =>
        change(parts, agent, {
          title: t('Stable mode: no discovery changes the tool list.', 'stable 模式：发现工具不会改变工具列表。'),
          save: (draft) => void (draft.lazy.mode = 'stable'),
        }),
    },
    {
      path: 'lazy mode native',
      summary: t('Add discovered tools to the tool list', '把发现的工具加入工具列表'),
      run: (_, { agent }) =>
        change(parts, agent, {
          title: t(
            'Native mode: discovered tools join the tool list, and each discovery misses the cache for the whole history.',
            'native 模式：发现的工具会加入工具列表，每次发现都会使全部历史的缓存失效。',
          ),
          save: (draft) => void (draft.lazy.mode = 'native'),
        }),
    },
    {
      path: 'lazy list',
      aliases: ['lazy'],
      summary: t('List resident, activated and deferred tools', '列出常驻、已激活和按需的工具'),
      run: (_, { agent }) => listTools(parts, agent),
    },
    ...residencyCommands(parts),
    ...releaseCommands(parts),
  ]
}
