import { choice } from '@dsh-lean/core'
import { type Context, type FileState, openStore, type Text } from '@dsh-lean/core/internal'
import { z } from 'zod'
import type { Options } from '../config.ts'
import { messages } from '../locales/index.ts'
import { LEVELS, PLUGIN } from '../names.ts'
import { asLevel, type Level } from './levels.ts'
import { configPath, ENV_NAME, levelInEnv, saveDefaultMode, watchDefaultMode } from './upstream.ts'

/** A place that may hold a level. */
export interface Source extends FileState<Level | undefined> {
  label: Text
}

export interface ChosenLevel {
  level: Level
  source: Text
  /** Why earlier sources were passed over. */
  problems: Text[]
}

/** The first source that holds a level. */
export function chooseLevel(sources: readonly Source[]): ChosenLevel {
  const problems: Text[] = []
  for (const { value, problemText, label } of sources) {
    if (value) return { level: value, source: label, problems }
    if (problemText) problems.push(problemText)
  }
  return { level: 'off', source: messages.outsideDefault, problems }
}

/** The levels that apply when neither the session nor `state` names one, strongest first. */
export interface Defaults {
  readonly configPath: string
  inProject(): Source[]
  outside(): Source[]
  saveDefault(level: Level): Promise<void>
  /** Without a level, the config's baseline applies again. */
  saveBaseline(level: Level | undefined): Promise<void>
  savedBaseline(): Level | undefined
}

export function openDefaults(ctx: Context, options: Options): Defaults {
  const path = configPath()
  const defaultMode = watchDefaultMode(path)
  const schema = z.strictObject({ baseline: choice(LEVELS).optional() })
  const store = openStore(ctx, { plugin: PLUGIN, version: 1, schema })

  return {
    configPath: path,
    inProject: () => [
      { label: ENV_NAME, ...levelInEnv() },
      { label: path, ...defaultMode() },
      { label: messages.ownConfig('defaultMode'), value: options.defaultMode },
    ],
    outside: () => [
      { label: messages.savedBaseline, value: store.read().baseline, problemText: store.problem() },
      { label: messages.ownConfig('baseline'), value: options.baseline },
      { label: messages.otherConfig('ponytailDefault'), value: asLevel(ctx.get('leanMaxCompact')?.ponytailDefault()) },
    ],
    savedBaseline: () => store.read().baseline,
    saveDefault: (level) => saveDefaultMode(path, level),
    saveBaseline: (level) =>
      store.update((settings) => {
        settings.baseline = level
      }),
  }
}
