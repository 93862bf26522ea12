import { appendFileSync, existsSync, mkdirSync, renameSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { type Agent, contain, type Context, readText, inLocale, type Text } from '@dsh-lean/core/internal'
import { z } from 'zod'
import type { Library } from './library/library.ts'

const Line = z.object({
  /** The text is English in version 1, and in both languages in version 2. */
  version: z.literal([1, 2]),
  time: z.string(),
  level: z.enum(['info', 'debug']),
  session: z.string(),
  text: z.union([z.string(), z.object({ en: z.string(), zh: z.string() })]),
})
type Line = z.output<typeof Line>

export interface Log {
  path: string
  write(level: Line['level'], agent: Agent, text: Text): void
  /** Oldest first, at the configured level. */
  recent(count: number): Line[]
}

const MAX_FILE_BYTES = 256 * 1024
const MAX_TEXT_CHARS = 1000

/** One JSON line for each decision, in a file and the one before it. Hosts that share them only ever append. */
export function openLog(ctx: Context, library: Pick<Library, 'home' | 'settings'>): Log {
  const path = join(library.home, 'logs', 'skills.jsonl')
  const previous = join(dirname(path), 'skills.1.jsonl')
  const isWanted = (level: Line['level']) => [level, 'debug'].includes(library.settings().logLevel)

  return {
    path,
    write(level, agent, text) {
      if (!isWanted(level)) return
      contain(ctx, () => {
        const time = new Date().toISOString()
        const [en, zh] = ['en', 'zh'].map((locale) => inLocale(text, locale).slice(0, MAX_TEXT_CHARS))
        const line = JSON.stringify({ version: 2, time, level, session: agent.id, text: { en, zh } })
        mkdirSync(dirname(path), { recursive: true })
        const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0
        if (size + Buffer.byteLength(line) >= MAX_FILE_BYTES) renameSync(path, previous)
        appendFileSync(path, `${line}\n`, { mode: 0o600 })
      })
    },
    recent(count) {
      const lines = [previous, path]
        .filter(existsSync)
        .flatMap((file) => readText(file, 2 * MAX_FILE_BYTES).split('\n'))
      const levels = (['info', 'debug'] as const).filter(isWanted)
      return lines
        .flatMap(parseLine)
        .filter(({ level }) => levels.includes(level))
        .slice(-count)
    },
  }
}

function parseLine(line: string): Line[] {
  try {
    return [Line.parse(JSON.parse(line))]
  } catch {
    // The line was cut short by a crash, or is from a later release.
    return []
  }
}
