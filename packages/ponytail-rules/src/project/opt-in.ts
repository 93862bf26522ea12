// A bare `mkdir .ponytail` opts a project in, but the folder is also made just to hold skills. Once skills are in it
// the two look alike. So a folder without `state` or rules is judged when it is first seen, and the answer is kept.
import { existsSync, globSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import { causeOf, type Context, logWarning, openStore } from '@dsh-lean/core/internal'
import { z } from 'zod'
import { PLUGIN } from '../names.ts'
import { MANIFEST } from '../skills/files.ts'

/** `id` tells a folder from a later one at the same path. */
const Answer = z.strictObject({ id: z.string(), optsIn: z.boolean() })
const Answers = z.strictObject({ folders: z.record(z.string(), Answer).default({}) })

/** `isNew` says that the folder was missing at the previous look. */
export type OptsIn = (path: string, stats: Stats, isNew: boolean) => boolean

export function openOptIns(ctx: Context): OptsIn {
  const store = openStore(ctx, { plugin: `${PLUGIN}.folders`, version: 1, schema: Answers })
  // A step does not wait for the save, and the save may fail.
  const judged = new Map<string, z.output<typeof Answer>>()

  return (path, { ino, birthtimeMs }, isNew) => {
    const id = `${ino} ${birthtimeMs}`
    const known = judged.get(path) ?? store.read().folders[path]
    if (known?.id === id) return known.optsIn

    const answer = { id, optsIn: wasMadeToOptIn(path, isNew) }
    judged.set(path, answer)
    store
      .update((draft) => {
        const remaining = Object.entries(draft.folders).filter(([folder]) => existsSync(folder))
        draft.folders = { ...Object.fromEntries(remaining), [path]: judged.get(path) ?? answer }
      })
      .catch((error: unknown) => logWarning(ctx, causeOf(error)))
    return answer.optsIn
  }
}

function wasMadeToOptIn(path: string, isNew: boolean): boolean {
  const skills = join(path, 'skills')
  if (!existsSync(skills)) return true
  if (isNew) return false
  // Its past is unknown. Plain skills alone are what a project keeps for this plugin to list.
  const holds = (file: string) => globSync([`*/${file}`, `*/*/${file}`], { cwd: skills }).length > 0
  return holds('SKILL.md') && !holds(MANIFEST)
}
