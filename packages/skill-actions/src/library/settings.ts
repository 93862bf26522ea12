import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { isRecord, locate, nearest, rememberLast, stampOf, type Text, textOfError } from '@dsh-lean/core/internal'
import type { z } from 'zod'
import { type Config, listOf, LogLevel, mapping, Mode, MODES, Scope, Word } from '../config.ts'
import { checked, readYaml } from '../format/yaml-file.ts'
import { messages } from '../locales/index.ts'

/** A value, and the name of the place that set it. */
export interface Setting<Value> {
  value: Value
  from: Text
}

/** Everything below a session's commands that is not a skill's own. */
export interface Settings {
  launch: { mode?: Mode; disable: string[] }
  mode: Setting<Mode>
  disable: Setting<string[]>
  scope: Scope
  logLevel: LogLevel
  problems: Text[]
  /** The name of the faulty setting, if there is one. */
  faultIn?: string
  /** The most that a skill may be, while that setting might have restricted it. */
  limit?: 'off' | 'manual'
}

const CONFIG_FILE = 'config.yaml'
const KEYS = {
  mode: Mode.optional(),
  scope: Scope.optional(),
  disable: listOf(Word).optional(),
  log_level: LogLevel.optional(),
}
const ConfigFile = mapping(KEYS)

export const homeOf = (config: Config): string => locate(homedir(), config.home)

const selectorsIn = (texts: string[]) => texts.flatMap((text) => text.match(/[^\s,，、]+/g) ?? [])

/** A reader that returns the same object until `config.yaml` changes. */
export function openSettings(row: Config, env: NodeJS.ProcessEnv): () => Settings {
  const path = join(homeOf(row), CONFIG_FILE)
  const typedMode = env.PONYTAIL_SKILLS_MODE?.trim()
  const launch = { mode: Mode.safeParse(typedMode).data, disable: selectorsIn([env.PONYTAIL_SKILLS_DISABLE ?? '']) }
  const launchFault = typedMode && !launch.mode && messages.badLaunchMode(typedMode, MODES.join(', '))

  const read = rememberLast((_stamp?: string): Settings => {
    const { values, problem, limit } = readConfigFile(path)
    const first = <Value>(own: Value | undefined, fallback: Value): Setting<Value> =>
      own === undefined ? { value: fallback, from: messages.pluginSettings } : { value: own, from: CONFIG_FILE }
    return {
      launch,
      mode: first(values.mode, row.mode),
      disable: first(values.disable && selectorsIn(values.disable), selectorsIn(row.disable)),
      scope: values.scope ?? row.scope,
      logLevel: values.log_level ?? row.logLevel,
      problems: [launchFault || [], problem ?? []].flat(),
      faultIn: launchFault && !limit ? 'PONYTAIL_SKILLS_MODE' : problem && CONFIG_FILE,
      limit: limit ?? (launchFault ? 'manual' : undefined),
    }
  })
  return () => read(stampOf(path))
}

/** The keys that are right still apply beside a fault, and what the faulty ones might have said is assumed. */
function readConfigFile(path: string): {
  values: z.output<typeof ConfigFile>
  problem?: Text
  limit?: 'off' | 'manual'
} {
  let data: unknown
  try {
    if (!existsSync(path)) return { values: {} }
    const file = readYaml(path)
    data = file.data
    return { values: checked(file, ConfigFile) }
  } catch (error) {
    const problem = textOfError(error)
    if (!isRecord(data)) return { values: {}, problem, limit: 'off' }
    const entries = Object.entries(data)
    const right = entries.filter((entry) => ConfigFile.safeParse(Object.fromEntries([entry])).success)
    const values = ConfigFile.parse(Object.fromEntries(right))
    const meant = entries.filter((entry) => !right.includes(entry)).map(([key]) => nearest(key, Object.keys(KEYS))[0])
    if (meant.every((key) => key === 'log_level')) return { values, problem }
    const mayDisable = meant.some((key) => key === 'disable' || (key === undefined && !values.disable))
    return { values, problem, limit: mayDisable ? 'off' : 'manual' }
  }
}
