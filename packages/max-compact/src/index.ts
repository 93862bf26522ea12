import { checkHost, type Context, covers, registerCommand, serveSettingsForm } from '@dsh-lean/core/internal'
import { mountMeter } from './bill/meter.ts'
import type { Plugin } from './commands/change.ts'
import { lazyCommands } from './commands/lazy.ts'
import { ponytailCommands } from './commands/ponytail.ts'
import { presetCommands } from './commands/presets.ts'
import { promptCommands } from './commands/prompt.ts'
import { sectionCommands } from './commands/sections.ts'
import { statusCommands } from './commands/status.ts'
import { switchCommands } from './commands/switches.ts'
import { Config } from './config.ts'
import { mountHooks, TOOL_NEEDS } from './host.ts'
import { messages, SETTING_LABELS } from './locales/index.ts'
import { COMMAND, PLUGIN } from './names.ts'
import { personaFor } from './plan/sections.ts'
import { mountClones } from './presets/clones.ts'
import { asConfig, openSettings, yieldToRow } from './settings.ts'

export { Config }
export const name: string = PLUGIN
export const inject: string[] = ['tools', 'systemPrompt']

const COMMANDS = [switchCommands, lazyCommands, sectionCommands, promptCommands, presetCommands, ponytailCommands]

export async function apply(ctx: Context, config: Config): Promise<void> {
  const needs = Object.fromEntries(TOOL_NEEDS.map((feature) => [feature, messages.withoutLazyTools]))
  const host = await checkHost(ctx, {
    ...needs,
    promptText: messages.withoutPromptText,
    presets: messages.withoutPresets,
  })
  if (!host) return
  const settings = openSettings(ctx, config)
  const plugin: Plugin = {
    ctx,
    host,
    settings,
    requests: mountHooks(ctx, settings),
    clones: mountClones(ctx, settings),
  }

  registerCommand(ctx, {
    plugin: PLUGIN,
    name: COMMAND,
    description: messages.description,
    hint: 'status | on | off | undo | lazy | tools | section | prompt | persona | preset | pt | help',
    subcommands: [...statusCommands(plugin, mountMeter(ctx)), ...COMMANDS.flatMap((group) => group(plugin))],
  })
  serveSettingsForm(ctx, {
    plugin: PLUGIN,
    schema: Config.schema,
    labels: SETTING_LABELS,
    current: () => asConfig(config, settings.chosen()),
    afterSave: (keys) => settings.update((draft) => keys.forEach((key) => yieldToRow(draft, key))),
  })
  ctx.provide('leanMaxCompact', {
    ponytailDefault: () => settings.active()?.ponytailDefault,
    overridesPersona(agent) {
      const active = settings.active()
      return active !== undefined && personaFor(active, { isIn: (scope) => covers(ctx, scope, agent) }) !== undefined
    },
  })
}
