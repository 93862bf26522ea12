import { defineConfig, type PluginConfig } from '@dsh-lean/core'
import { z } from 'zod'
import { PLUGIN } from './names.ts'

export interface Settings {
  enabled: boolean
  references: boolean
  skipTools: string[]
}

export const Config: PluginConfig<z.ZodType<Settings>> = defineConfig(
  PLUGIN,
  z.strictObject({
    enabled: z.boolean().default(true),
    references: z.boolean().default(true),
    skipTools: z.array(z.string().trim().toLowerCase()).default([]),
  }),
)

/** What `/trim on` and `/trim off` chose. It wins over the config. */
export interface Stored {
  enabled?: boolean
}

export const Stored: z.ZodType<Stored> = z.object({ enabled: z.boolean().optional() })
