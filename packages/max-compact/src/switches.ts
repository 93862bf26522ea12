import { t } from '@dsh-lean/core/internal'
import { change } from './change.ts'
import type { Commands, Parts } from './parts.ts'
import { addSectionDiet, dropOverrides } from './settings.ts'

/** The subcommands that act on every feature at once. */
export function switchCommands(parts: Parts): Commands {
  return [
    {
      path: 'on',
      summary: t('Turn on lazy tools and both diets', '开启按需工具和两种精简'),
      run: (_, { agent }) =>
        change(parts, agent, {
          title: t('Lazy tools and both diets are on.', '按需工具和两种精简已开启。'),
          save(draft) {
            draft.lazy.enabled = draft.toolDiet = true
            addSectionDiet(draft)
            draft.suspended = false
          },
        }),
    },
    {
      path: 'off',
      summary: t('Suspend every feature; erases nothing', '暂停所有功能，不删除任何设置'),
      run: (_, { agent }) =>
        change(parts, agent, {
          title: t("Requests are the host's own again. Your settings are kept.", '请求已恢复为宿主原样，设置仍保留。'),
          save: (draft) => void (draft.suspended = true),
        }),
    },
    {
      path: 'resume',
      summary: t('Undo /mc off', '撤销 /mc off'),
      run: (_, { agent }) =>
        change(parts, agent, {
          title: t('Your settings apply again.', '设置已重新生效。'),
          save: (draft) => void (draft.suspended = false),
        }),
    },
    {
      path: 'defaults',
      summary: t("Return to the row's config", '恢复为配置行中的设置'),
      run: (_, { agent }) =>
        change(parts, agent, {
          title: t(
            "The row's config applies. Prompt profiles and cloned presets are kept.",
            '已恢复为配置行中的设置。提示方案和克隆的预设仍保留。',
          ),
          save: dropOverrides,
        }),
    },
  ]
}
