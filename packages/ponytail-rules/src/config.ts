import { choice, type ConfigOf, defineConfig } from '@dsh-lean/core'
import { z } from 'zod'
import { LEVELS } from './level/levels.ts'
import { PLUGIN } from './name.ts'

export const Config = defineConfig(
  PLUGIN,
  z.strictObject({
    dirName: z
      .string()
      .regex(/^(?!\.{1,2}$)[^/\\\0]+$/, 'expected the name of a folder, not a path')
      .default('.ponytail'),
    placement: choice(['context', 'section']).default('context'),
    payload: choice(['skill', 'rules']).default('skill'),
    skills: z.boolean().default(true),
    skillRank: z.number().default(260),
    command: z.boolean().default(true),
    commandName: z
      .string()
      .regex(/^[a-z][a-z0-9_-]*$/, 'expected a lower-case letter, then letters, digits, - or _')
      .default('ponytail'),
    contextOrder: z.number().default(130),
    contextName: z.string().trim().min(1).default('ponytail'),
    defaultMode: choice(LEVELS).default('full'),
    // Left unset rather than filled in: max-compact's `ponytailDefault` applies only where none is set here.
    baseline: choice(LEVELS).optional().meta({ default: 'off' }),
    subagents: z.boolean().default(true),
    warnOnDuplicateInstructions: z.boolean().default(true),
  }),
)

export type Options = ConfigOf<typeof Config>
