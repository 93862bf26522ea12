import { z } from 'zod'
import { explain } from './config.ts'
import { UserError } from './errors.ts'
import { watchFile, withLock, writeAtomic } from './files.ts'
import { dataPath } from './host/paths.ts'
import type { Context } from './host/types.ts'
import { messages } from './locales/index.ts'

/** A plugin's settings for this profile, shared safely between hosts. */
export interface Store<Settings> {
  readonly path: string
  /** The same object until the file changes; the defaults while it is missing or unreadable. */
  read(): Settings
  /** Why the file is being ignored, if it is. */
  problem(): string | undefined
  /** Applies `change` to a copy of the newest settings and saves it. An unreadable file is left as it is. */
  update(change: (draft: Settings) => void | Promise<void>): Promise<void>
}

interface StoreFormat<Settings> {
  plugin: string
  version: number
  schema: z.ZodType<Settings>
  /** Readers of earlier formats, by version. Such a file is rewritten only when a setting is saved. */
  earlier?: Record<number, z.ZodType<Settings>>
}

const MAX_BYTES = 16 * 1024 * 1024
const Envelope = z.looseObject({ version: z.int() })

/** Opens `<DSH home>/dsh-lean/<profile>/<plugin>.json`. `schema` must accept `{}` and its own output. */
export function openStore<Settings extends object>(ctx: Context, format: StoreFormat<Settings>): Store<Settings> {
  const { plugin, version, schema } = format
  const path = dataPath(ctx, `${plugin}.json`)
  const defaults = schema.parse({})

  function parse(text: string): Settings {
    const { version: found, ...settings } = checked(Envelope, JSON.parse(text))
    const reader = found === version ? schema : format.earlier?.[found]
    if (!reader) throw new Error(`format version ${found}; this release of ${plugin} reads ${version}`)
    return checked(reader, settings)
  }

  const current = watchFile(path, MAX_BYTES, parse)
  return {
    path,
    read: () => current().value ?? defaults,
    problem: () => current().problem,
    update: (change) =>
      withLock(path, async () => {
        // Read afresh: two quick writes can leave the same inode, size and time.
        const { value = defaults, problem } = watchFile(path, MAX_BYTES, parse)()
        if (problem !== undefined) throw new UserError(messages.mendFile(problem))
        const draft = structuredClone(value)
        await change(draft)
        const text = `${JSON.stringify({ version, ...checked(schema, draft) }, null, 2)}\n`
        if (Buffer.byteLength(text) > MAX_BYTES) throw new UserError(messages.settingsTooLarge)
        await writeAtomic(path, text)
      }),
  }
}

function checked<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const result = schema.safeParse(input)
  if (!result.success) throw new Error(explain(schema, input, result.error).join('; '))
  return result.data
}
