import { UserError } from '@dsh-lean/core/internal'
import type { Action, Input } from '../format/manifest.ts'
import { messages } from '../locales/index.ts'
import type { Params } from './params.ts'

/** What follows the script on its command line. */
export function argumentsOf({ inputs, args }: Action, params: Params): string[] {
  const valueOf = (name: string) => (Object.hasOwn(params, name) ? (params[name] ?? undefined) : undefined)
  const words = args?.flatMap((arg) => (typeof arg === 'object' ? wordsFor(arg, valueOf(arg.input)) : String(arg)))

  // The script would take the later value for the omitted one.
  const positional = args?.flatMap((arg) => (typeof arg === 'object' && !arg.flag ? arg.input : [])) ?? []
  const gap = positional.findIndex((name) => valueOf(name) === undefined)
  const later = gap >= 0 && positional.slice(gap).find((name) => valueOf(name) !== undefined)
  if (later) throw new UserError(messages.omittedBefore(positional[gap] ?? '', later))

  return words ?? inputs.map((name) => toWord(valueOf(name)))
}

function wordsFor({ flag }: Input, value: unknown): string[] {
  if (value === undefined) return []
  if (flag && typeof value === 'boolean' && !flag.endsWith('=')) return value ? [flag] : []
  const words = [value].flat().map(toWord)
  if (!flag) return words
  return words.flatMap((word) => (flag.endsWith('=') ? flag + word : [flag, word]))
}

function toWord(value: unknown): string {
  if (value === undefined) return ''
  return typeof value === 'string' ? value : JSON.stringify(value)
}
