import { t } from '@dsh-lean/core/internal'
import { change } from '../change.ts'
import type { Commands, Parts } from '../parts.ts'

export function dietCommands(parts: Parts): Commands {
  return [
    {
      path: 'tools diet',
      summary: t('Give resident tools short descriptions', '缩短常驻工具的描述'),
      run: (_, { agent }) =>
        change(parts, agent, {
          title: t('Resident tools have short descriptions.', '常驻工具已使用简短描述。'),
          save: (draft) => void (draft.toolDiet = true),
        }),
    },
    {
      path: 'tools full',
      summary: t('Give them their full descriptions', '恢复完整描述'),
      run: (_, { agent }) =>
        change(parts, agent, {
          title: t('Resident tools have their full descriptions.', '常驻工具已使用完整描述。'),
          save: (draft) => void (draft.toolDiet = false),
        }),
    },
  ]
}
