import type { CommandCall, Context, HostCheck, Subcommand } from '@dsh-lean/core/internal'
import type { Clones } from './presets/clones.ts'
import type { Layer } from './prompt/layer.ts'
import type { SettingsFile } from './settings.ts'
import type { Surfaces } from './surface/mount.ts'

/** The mounted features, as the subcommands see them. */
export interface Parts {
  ctx: Context
  host: HostCheck
  settings: SettingsFile
  surfaces: Surfaces
  layer: Layer
  clones: Clones
}

export type Commands = Subcommand<CommandCall>[]
