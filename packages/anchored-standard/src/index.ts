import { type ConfigOf, defineConfig, type PluginConfig } from '@dsh-lean/core'
import { checkHost, type Context, serveSettingsForm } from '@dsh-lean/core/internal'
import { z } from 'zod'
import { mountCommand } from './command.ts'
import { messages } from './locales/index.ts'
import { PLUGIN } from './names.ts'
import { mountOpening } from './opening.ts'
import { mountPreset, OPENING_NEEDS } from './preset.ts'
import { mountPrompt } from './prompt.ts'
import { toolsFor } from './skip.ts'

export const name: string = PLUGIN
export const inject: string[] = ['systemPrompt', 'tools']
export const Config: PluginConfig<z.ZodType<{ subagents: boolean }>> = defineConfig(
  name,
  z.strictObject({ subagents: z.boolean().default(false) }),
)

export async function apply(ctx: Context, config: ConfigOf<typeof Config>): Promise<void> {
  const needs = Object.fromEntries(OPENING_NEEDS.map((feature) => [feature, messages.noOpening]))
  const host = await checkHost(ctx, { ...needs, presets: messages.noPreset })
  if (!host) return
  const preset = mountPreset(ctx, config)
  const opening = mountOpening(ctx, preset)
  mountPrompt(ctx, preset, opening)
  mountCommand(ctx, host, preset, opening)
  const labels = { subagents: messages.subagentsSetting }
  serveSettingsForm(ctx, { plugin: PLUGIN, schema: Config.schema, labels, current: () => config })
  ctx.provide('leanAnchor', {
    isOpening: (agent) => opening.isNext(agent),
    openingTools: (agent) => toolsFor(opening.situation(agent)),
    lastWasOpening: (agent) => opening.wasLast(agent),
  })
}
