import {
  causeOf,
  type Context,
  listRows,
  type PresetRecipe,
  type Presets,
  t,
  setRowEnabled,
  whenPresetsReady,
} from '@dsh-lean/core/internal'
import { type Clone } from '../config.ts'
import type { SettingsFile } from '../settings.ts'

export interface Clones {
  /** Absent in a profile without presets. */
  shelf(): Presets | undefined
  /** Derives each clone anew from its source, sources first. */
  refresh(): Promise<void>
  /** Why a clone is not its source plus its edits, by id. */
  problems: ReadonlyMap<string, string>
}

export function recipeOf({ id, from, name, rows }: Clone): PresetRecipe {
  return {
    id,
    from,
    name,
    description: t(`A clone of ${from}, made with /mc preset.`, `${from} 的克隆，由 /mc preset 创建。`),
    edit(composition) {
      // A row that an upgrade removed from the source must not hold the clone back.
      const present = new Set(listRows(composition).flatMap((row) => [row.id, row.path]))
      for (const [row, enabled] of Object.entries(rows)) if (present.has(row)) setRowEnabled(composition, row, enabled)
    },
  }
}

export function mountClones(ctx: Context, settings: SettingsFile): Clones {
  const problems = new Map<string, string>()
  let shelf: Presets | undefined

  async function refresh(): Promise<void> {
    problems.clear()
    for (const clone of settings.chosen().presets) {
      const problem = await shelf?.install(recipeOf(clone)).then(() => undefined, causeOf)
      if (problem) problems.set(clone.id, problem)
    }
  }

  whenPresetsReady(ctx, (ready) => {
    shelf = ready
    return refresh()
  })
  return { shelf: () => shelf, refresh, problems }
}
