import { checkHost, type Context, registerCommand, t } from '@dsh-lean/core/internal'
import { type Config, PLUGIN } from './config.ts'
import { dietCommands } from './diet/commands.ts'
import { projectActivity } from './lazy/activity.ts'
import { lazyCommands } from './lazy/commands.ts'
import { mountLazy } from './lazy/mount.ts'
import type { Parts } from './parts.ts'
import { ponytailCommands } from './ponytail.ts'
import { mountClones } from './presets/clones.ts'
import { presetCommands } from './presets/commands.ts'
import { promptCommands } from './prompt/commands.ts'
import { mountLayer } from './prompt/layer.ts'
import { personaCommands, personaFor } from './prompt/persona.ts'
import { profileCommands } from './prompt/profiles.ts'
import { mountRewrite } from './rewrite.ts'
import { sectionCommands } from './sections/commands.ts'
import { openSettings } from './settings.ts'
import { statusCommands } from './status/commands.ts'
import { projectUsage } from './status/usage.ts'
import { openSurfaces } from './surface/mount.ts'
import { switchCommands } from './switches.ts'

export { Config } from './config.ts'
export const name: string = PLUGIN
export const inject: string[] = ['tools', 'systemPrompt']

const COMMANDS = [
  statusCommands,
  switchCommands,
  lazyCommands,
  dietCommands,
  sectionCommands,
  promptCommands,
  profileCommands,
  personaCommands,
  presetCommands,
  ponytailCommands,
]

export async function apply(ctx: Context, config: Config): Promise<void> {
  const lost = t('every tool is listed in full', '所有工具都会完整列出')
  const host = await checkHost(ctx, { sessionState: lost, toolList: lost, toolMask: lost, toolCall: lost })
  if (!host) return
  projectActivity(ctx)
  projectUsage(ctx)
  const settings = openSettings(ctx, config)
  const surfaces = openSurfaces(ctx, settings)
  const parts: Parts = { ctx, host, settings, surfaces, layer: mountLayer(ctx), clones: mountClones(ctx, settings) }
  const lazy = mountLazy(ctx, surfaces)
  surfaces.serve(lazy.tools)
  mountRewrite(parts, lazy)

  ctx.provide('leanMaxCompact', {
    ponytailDefault: () => settings.active()?.ponytailDefault,
    overridesPersona: (agent) => personaFor(parts, agent) !== undefined,
  })
  registerCommand(ctx, {
    plugin: PLUGIN,
    name: 'mc',
    description: t(
      'Send fewer tokens a request: lazy tools, diets, prompt layer, persona, presets',
      '减少每次请求的 token：按需工具、精简、提示层、人设、预设',
    ),
    hint: 'status | on | off | lazy | tools | section | prompt | persona | preset | pt | help',
    subcommands: COMMANDS.flatMap((group) => group(parts)),
  })
}
