import { statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import {
  causeOf,
  type FileState,
  isRecord,
  joinText,
  sharedMessages,
  textOfError,
  UserError,
  watchFile,
  withLock,
  writeAtomic,
} from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import { type Level, requireLevel } from './levels.ts'

// The two settings that Ponytail shares between all the agents it runs in.

export const ENV_NAME = 'PONYTAIL_DEFAULT_MODE'
const MAX_BYTES = 64 * 1024

export function levelInEnv(): FileState<Level> {
  const value = process.env[ENV_NAME]?.trim()
  try {
    return value ? { value: requireLevel(value) } : {}
  } catch (error) {
    return { problemText: joinText([ENV_NAME, textOfError(error)], ': ') }
  }
}

export function configPath(env = process.env, platform = process.platform, home = homedir()): string {
  const usual = platform === 'win32' ? env.APPDATA || join(home, 'AppData', 'Roaming') : join(home, '.config')
  return join(env.XDG_CONFIG_HOME || usual, 'ponytail', 'config.json')
}

export function watchDefaultMode(path: string): () => FileState<Level | undefined> {
  return watchFile(path, MAX_BYTES, (text) => {
    const { defaultMode } = parseConfig(text)
    return defaultMode === undefined ? undefined : requireLevel(defaultMode)
  })
}

/** Keeps the file's other keys. One that cannot be parsed is left as it is. */
export function saveDefaultMode(path: string, level: Level): Promise<void> {
  return withLock(path, async () => {
    const { value, problemText } = watchFile(path, MAX_BYTES, parseConfig)()
    if (problemText) throw new UserError(sharedMessages.mendFile(problemText))
    const text = `${JSON.stringify({ ...value, defaultMode: level }, null, 2)}\n`
    await writeAtomic(path, text, value && statSync(path).mode)
  })
}

function parseConfig(text: string): { defaultMode?: unknown } {
  let config: unknown
  try {
    config = JSON.parse(text)
  } catch (error) {
    throw new UserError(messages.notJson(causeOf(error)))
  }
  if (!isRecord(config)) throw new UserError(messages.notJsonObject)
  return config
}
