import type { Text } from '@dsh-lean/core/internal'
import { defineMessages, type Messages } from '@dsh-lean/core/internal/messages'
import { en } from './en.ts'
import { zh } from './zh.ts'

export const messages: Messages<typeof en> = defineMessages(en, zh)

export const SETTING_LABELS: Record<string, Text> = {
  'lazy.enabled': messages.lazyTools,
  'lazy.mode': messages.settingMode,
  'lazy.keep': messages.settingKeep,
  'lazy.hide': messages.settingHide,
  diet: messages.diets,
  sections: messages.sectionRules,
  'prompt.text': messages.promptLayer,
  'prompt.file': messages.settingPromptFile,
  'prompt.scope': messages.settingPromptScope,
  'persona.text': messages.persona,
  'persona.scope': messages.settingPersonaScope,
  presets: messages.settingPresets,
  ponytailDefault: messages.settingPonytail,
  prices: messages.settingPrices,
  currency: messages.settingCurrency,
}
