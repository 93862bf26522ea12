import { type ConfigOf, defineConfig, type PluginConfig } from '@dsh-lean/core'
import type { Context } from '@dsh-lean/core/internal'
import { z } from 'zod'
import { mountCommand } from './command.ts'
import { PLUGIN } from './modes.ts'
import { mountOpening } from './opening.ts'
import { mountPreset } from './preset.ts'
import { mountPrompt } from './prompt.ts'

export const name: string = PLUGIN
export const inject: string[] = ['systemPrompt', 'tools']
export const Config: PluginConfig<z.ZodType<{ subagents: boolean }>> = defineConfig(
  name,
  z.strictObject({ subagents: z.boolean().default(false) }),
)

export async function apply(ctx: Context, config: ConfigOf<typeof Config>): Promise<void> {
  const preset = mountPreset(ctx, config)
  const opening = mountOpening(ctx, preset)
  mountPrompt(ctx, preset, opening)
  mountCommand(ctx, preset, opening)
  ctx.provide('leanAnchor', { isOpening: (agent) => opening.isNext(agent) })
  await preset.beforeFirstSession()
}
