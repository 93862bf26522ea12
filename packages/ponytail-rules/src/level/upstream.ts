import { statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { causeOf, type FileState, t, UserError, watchFile, withLock, writeAtomic } from '@dsh-lean/core/internal'
import { type Level, requireLevel } from './levels.ts'

// The two settings that Ponytail shares between all the agents it runs in.

export const ENV_NAME = 'PONYTAIL_DEFAULT_MODE'
const MAX_BYTES = 64 * 1024

export function levelInEnv(): FileState<Level> {
  const value = process.env[ENV_NAME]?.trim()
  try {
    return value ? { value: requireLevel(value) } : {}
  } catch (error) {
    return { problem: `${ENV_NAME}: ${causeOf(error)}` }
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
    const { value, problem } = watchFile(path, MAX_BYTES, parseConfig)()
    if (problem) throw new UserError(t('Nothing was saved. Mend or delete ', '未保存任何内容。请修复或删除 '), problem)
    const text = `${JSON.stringify({ ...value, defaultMode: level }, null, 2)}\n`
    await writeAtomic(path, text, value && statSync(path).mode)
  })
}

function parseConfig(text: string): { defaultMode?: unknown } {
  const config: unknown = JSON.parse(text)
  if (typeof config !== 'object' || config === null || Array.isArray(config)) throw new Error('not a JSON object')
  return config
}
