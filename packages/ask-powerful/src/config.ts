import { choice, type ConfigOf, defineConfig } from '@dsh-lean/core'
import { z } from 'zod'
import { PLUGIN } from './names.ts'

/** A call that names more files than this is refused whole. */
export const MAX_NAMED_FILES = 100

export const Config = defineConfig(
  PLUGIN,
  z.strictObject({
    maxEscalationsPerSession: z.int().min(0).default(5),
    maxFiles: z.int().min(1).max(MAX_NAMED_FILES).default(8),
    maxSnippetLines: z.int().min(1).default(400),
    maxFileChars: z.int().min(100).default(120_000),
    maxPromptChars: z.int().min(1000).max(2_000_000).default(30_000),
    language: choice(['auto', 'zh', 'en']).default('auto'),
    store: choice(['disk', 'memory']).default('disk'),
  }),
)

export type Settings = ConfigOf<typeof Config>
