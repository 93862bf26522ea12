import { choice } from '@dsh-lean/core'
import { type Context, type FileState, openStore, t, type Text } from '@dsh-lean/core/internal'
import { z } from 'zod'
import type { Options } from '../config.ts'
import { PLUGIN } from '../name.ts'
import { asLevel, type Level, LEVELS } from './levels.ts'
import { configPath, ENV_NAME, levelInEnv, saveDefaultMode, watchDefaultMode } from './upstream.ts'

/** A place that may hold a level. */
export interface Source extends FileState<Level | undefined> {
  label: Text
}

export interface Verdict {
  level: Level
  source: Text
  /** Why earlier sources were passed over. */
  problems: string[]
}

/** The first source that holds a level. */
export function decide(sources: readonly Source[]): Verdict {
  const problems: string[] = []
  for (const { value, problem, label } of sources) {
    if (value) return { level: value, source: label, problems }
    if (problem) problems.push(problem)
  }
  return { level: 'off', source: t('the default outside projects', '项目之外的默认值'), problems }
}

/** The levels that apply when neither the session nor `state` names one, strongest first. */
export interface Defaults {
  readonly configPath: string
  inProject(): Source[]
  outside(): Source[]
  saveDefault(level: Level): Promise<void>
  saveBaseline(level: Level): Promise<void>
}

export function openDefaults(ctx: Context, options: Options): Defaults {
  const path = configPath()
  const defaultMode = watchDefaultMode(path)
  const schema = z.strictObject({ baseline: choice(LEVELS).optional() })
  const store = openStore(ctx, { plugin: PLUGIN, version: 1, schema })
  const inRow = (plugin: string, key: string) => t(`${key} in the config of ${plugin}`, `${plugin} 配置中的 ${key}`)

  return {
    configPath: path,
    inProject: () => [
      { label: ENV_NAME, ...levelInEnv() },
      { label: path, ...defaultMode() },
      { label: inRow(PLUGIN, 'defaultMode'), value: options.defaultMode },
    ],
    outside: () => [
      { label: t('the saved baseline', '已保存的基线'), value: store.read().baseline, problem: store.problem() },
      { label: inRow(PLUGIN, 'baseline'), value: options.baseline },
      { label: inRow('max-compact', 'ponytailDefault'), value: asLevel(ctx.get('leanMaxCompact')?.ponytailDefault()) },
    ],
    saveDefault: (level) => saveDefaultMode(path, level),
    saveBaseline: (level) =>
      store.update((settings) => {
        settings.baseline = level
      }),
  }
}
