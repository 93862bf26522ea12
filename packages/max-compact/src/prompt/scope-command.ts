import { t } from '@dsh-lean/core/internal'
import { change } from '../change.ts'
import type { Commands, Parts } from '../parts.ts'
import { typedScope } from '../typed-scope.ts'

export function scopeCommand(parts: Parts, feature: 'prompt' | 'persona'): Commands[number] {
  const [en, zh] = feature === 'prompt' ? ['prompt layer', '提示层'] : ['persona', '人设']
  return {
    path: `${feature} scope`,
    args: '<scope…>',
    summary: t(`Say whom the ${en} applies to`, `设置${zh}的作用范围`),
    async run({ words }, { agent }) {
      const { scope, notes } = await typedScope(parts, agent, words)
      return change(parts, agent, {
        title: t(`The ${en} applies to ${scope.join(', ')}.`, `${zh}作用于 ${scope.join(', ')}。`),
        notes,
        save: (draft) => void (draft[feature].scope = scope),
      })
    },
  }
}
