import { serveSettingsForm, type Text } from '@dsh-lean/core/internal'
import { Config, type Options } from './config.ts'
import { messages } from './locales/index.ts'
import { PLUGIN } from './names.ts'
import type { Ponytail } from './ponytail.ts'

const LABELS: Record<keyof Options, Text> = {
  defaultMode: messages.defaultModeSetting,
  baseline: messages.baselineSetting,
  payload: messages.payloadSetting,
  placement: messages.placementSetting,
  skills: messages.skillsSetting,
  subagents: messages.subagentsSetting,
  warnOnDuplicateInstructions: messages.duplicatesSetting,
  dirName: messages.dirNameSetting,
  skillRank: messages.skillRankSetting,
  command: messages.commandSetting,
  commandName: messages.commandNameSetting,
  contextOrder: messages.contextOrderSetting,
  contextName: messages.contextNameSetting,
}

/** Serves the form on the Plugins page. */
export function serveSettings({ ctx, options, defaults }: Ponytail): void {
  serveSettingsForm(ctx, {
    plugin: PLUGIN,
    schema: Config.schema,
    labels: LABELS,
    current: () => ({ ...options, baseline: defaults.savedBaseline() ?? options.baseline }),
    async afterSave(keys) {
      // A baseline that the command saved would win over the one just chosen.
      if (keys.includes('baseline') && defaults.savedBaseline()) await defaults.saveBaseline(undefined)
    },
  })
}
