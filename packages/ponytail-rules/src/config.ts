import { choice, type ConfigOf, defineConfig } from '@dsh-lean/core'
import { z } from 'zod'
import { LEVELS, PLUGIN } from './names.ts'

export const Config = defineConfig(
  PLUGIN,
  z.strictObject({
    defaultMode: choice(LEVELS).default('full'),
    // Left unset rather than filled in, because another plugin's `ponytailDefault` applies only while it is.
    baseline: choice(LEVELS).optional().meta({ default: 'off' }),
    payload: choice(['skill', 'rules']).default('skill'),
    placement: choice(['context', 'section']).default('context'),
    skills: z.boolean().default(true),
    subagents: z.boolean().default(true),
    warnOnDuplicateInstructions: z.boolean().default(true),
    dirName: z
      .string()
      .regex(/^(?!\.{1,2}$)[^/\\\0]+$/, 'expected the name of a folder, not a path')
      .default('.ponytail'),
    skillRank: z.number().default(260),
    command: z.boolean().default(true),
    commandName: z
      .string()
      .regex(/^[a-z][a-z0-9_-]*$/, 'expected a lower-case letter, then letters, digits, - or _')
      .default('ponytail'),
    contextOrder: z.number().default(130),
    contextName: z.string().trim().min(1).default('ponytail'),
  }),
)

export type Options = ConfigOf<typeof Config>
