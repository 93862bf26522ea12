import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { causeOf, locate, stampOf } from '@dsh-lean/core/internal'
import { type Config, listOf, LogLevel, mapping, Mode, MODES, Scope, Word } from '../config.ts'
import { readYaml } from '../format/yaml-file.ts'

/** A value, and the name of the place that set it. */
export interface Setting<Value> {
  value: Value
  from: string
}

/** Everything below a session's commands that is not a skill's own. */
export interface Settings {
  launch: { mode?: Mode; disable: string[] }
  mode: Setting<Mode>
  disable: Setting<string[]>
  scope: Scope
  logLevel: LogLevel
  problems: string[]
}

const ConfigFile = mapping({
  mode: Mode.optional(),
  scope: Scope.optional(),
  disable: listOf(Word).optional(),
  log_level: LogLevel.optional(),
})

export const homeOf = (config: Config): string => locate(homedir(), config.home)

/** A reader that returns the same object until `config.yaml` changes. */
export function openSettings(row: Config, env: NodeJS.ProcessEnv): () => Settings {
  const path = join(homeOf(row), 'config.yaml')
  const typedMode = env.PONYTAIL_SKILLS_MODE?.trim()
  const launch = {
    mode: Mode.safeParse(typedMode).data,
    disable: env.PONYTAIL_SKILLS_DISABLE?.match(/[^\s,，]+/g) ?? [],
  }

  function read(): Settings {
    const problems = []
    if (typedMode && !launch.mode) problems.push(`PONYTAIL_SKILLS_MODE is "${typedMode}"; use ${MODES.join(', ')}`)
    let file = ConfigFile.parse({})
    try {
      if (existsSync(path)) file = readYaml(path, ConfigFile).value
    } catch (error) {
      problems.push(causeOf(error))
    }
    const first = <Value>(own: Value | undefined, fallback: Value): Setting<Value> =>
      own === undefined ? { value: fallback, from: 'row' } : { value: own, from: 'config.yaml' }
    return {
      launch,
      mode: first(file.mode, row.mode),
      disable: first(file.disable, row.disable),
      scope: file.scope ?? row.scope,
      logLevel: file.log_level ?? row.logLevel,
      problems,
    }
  }

  let known: { stamp: string; settings: Settings } | undefined
  return () => {
    const stamp = stampOf(path) ?? ''
    if (known?.stamp !== stamp) known = { stamp, settings: read() }
    return known.settings
  }
}
