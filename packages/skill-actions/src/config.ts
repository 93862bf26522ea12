import { choice, type ConfigOf, defineConfig } from '@dsh-lean/core'
import { isRecord } from '@dsh-lean/core/internal'
import { z } from 'zod'
import { PLUGIN } from './names.ts'

export const MODES = ['auto', 'manual', 'scoped'] as const
export type Mode = (typeof MODES)[number]
export const Mode = choice(MODES)

export const LogLevel = choice(['off', 'info', 'debug'])
export type LogLevel = z.output<typeof LogLevel>

/** YAML reads `404` and `1.0` as numbers. */
export const Word = z.preprocess(
  (input) => (typeof input === 'number' ? String(input) : input),
  z.string().trim().min(1),
)

/** A list, or its only item. */
export function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((input) => [input].flat(), z.array(item))
}

/** A mapping in which a key with nothing after it counts as left out. */
export function mapping<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const withoutBlanks = (input: unknown) =>
    isRecord(input) ? Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null)) : input
  return z.preprocess(withoutBlanks, z.strictObject(shape))
}

export const Scope = mapping({
  dirs: listOf(Word).default([]).describe('Workspaces at or below these folders'),
  sessions: listOf(Word).default([]).describe('Session ids'),
})
export type Scope = z.output<typeof Scope>

export const MAX_CAPTURED_BYTES: number = 8 * 1024 * 1024

export const Config = defineConfig(
  PLUGIN,
  z.strictObject({
    home: Word.default('~/.ponytail'),
    mode: Mode.default('auto'),
    scope: Scope.prefault({}),
    disable: listOf(Word).default([]),
    logLevel: LogLevel.default('info'),
    timeoutMs: z.int().min(100).max(3_600_000).default(60_000),
    maxOutputBytes: z.int().min(256).max(MAX_CAPTURED_BYTES).default(32_768),
  }),
)
export type Config = ConfigOf<typeof Config>
