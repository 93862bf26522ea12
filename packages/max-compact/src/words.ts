import { t, type Text } from '@dsh-lean/core/internal'

export function count(value: number): string {
  return value.toLocaleString('en')
}

export const ON: Text = t('on', '开')
export const OFF: Text = t('off', '关')

export const SUSPENDED: Text = t(
  'Every feature is suspended. /mc resume applies the settings again.',
  '所有功能已暂停。/mc resume 可重新应用设置。',
)

export const SEALED: Text = t(
  "This session's preset fixes its whole system text, so section rules, the persona and the prompt layer do not reach it.",
  '本会话的预设固定了全部系统文本，因此段落规则、人设和提示层对它不生效。',
)
