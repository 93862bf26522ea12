import { z } from 'zod'
import { isSubagent, presetOf } from './host/session.ts'
import type { Agent, Context } from './host/types.ts'

/** Whom a setting applies to: any of `all`, `subagents`, session ids and preset ids. */
export type Scope = string[]

export const EVERYONE: Scope = ['all']

export const Scope: z.ZodType<Scope, string | string[]> = z
  .union([z.string(), z.array(z.string())], 'expected all, subagents, or session or preset ids')
  .transform((typed) => parseScope([typed].flat()))

/** Reads ids separated by spaces or commas. None means everyone. */
export function parseScope(words: readonly string[]): Scope {
  const ids = new Set(words.flatMap((word) => word.toLowerCase().match(/[^\s,，]+/g) ?? []))
  return ids.size === 0 || ids.has('all') ? EVERYONE : [...ids].sort()
}

export function covers(ctx: Context, scope: Scope, agent: Agent): boolean {
  return scope.some(
    (id) =>
      id === 'all' ||
      (id === 'subagents' ? isSubagent(agent) : id === agent.id.toLowerCase() || id === presetOf(ctx, agent)),
  )
}
