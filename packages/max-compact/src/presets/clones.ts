import {
  causeOf,
  type Context,
  listRows,
  type PresetJob,
  type PresetRecipe,
  type PresetShelf,
  profileName,
  setRowEnabled,
  whenPresetsReady,
} from '@dsh-lean/core/internal'
import { type Clone, PLUGIN } from '../config.ts'
import type { SettingsFile } from '../settings.ts'

export interface Clones extends PresetJob {
  /** Absent in a profile without presets. */
  shelf(): PresetShelf | undefined
  /** Derives each clone anew from its source, sources first. */
  refresh(): Promise<void>
  /** Refreshes if a clone's folder was deleted. */
  restore(): Promise<void>
  /** Why a clone is not its source plus its edits, by id. */
  problems: ReadonlyMap<string, string>
}

export function recipeOf({ id, from, name, rows }: Clone): PresetRecipe {
  return {
    id,
    from,
    name,
    revision: JSON.stringify(rows),
    edit(composition) {
      // A row that an upgrade removed from the source must not hold the clone back.
      const present = new Set(listRows(composition).flatMap((row) => [row.id, row.path]))
      for (const [row, enabled] of Object.entries(rows)) if (present.has(row)) setRowEnabled(composition, row, enabled)
    },
  }
}

export function mountClones(ctx: Context, settings: SettingsFile): Clones {
  const problems = new Map<string, string>()
  let shelf: PresetShelf | undefined

  async function refresh(): Promise<void> {
    problems.clear()
    for (const clone of settings.chosen().presets) {
      const problem = await shelf
        ?.install(recipeOf(clone))
        .then(({ handEdited }) => handEdited && kept(handEdited), causeOf)
      if (problem) problems.set(clone.id, problem)
    }
  }

  async function restore(): Promise<void> {
    const present = new Set((await shelf?.list())?.map(({ id }) => id))
    if (settings.chosen().presets.some(({ id }) => !present.has(id))) await refresh()
  }

  // The host's presets are shared by the profiles of a home, and each profile manages its own.
  const job = whenPresetsReady(ctx, `${PLUGIN}:${profileName(ctx)}`, (ready) => {
    shelf = ready
    return refresh()
  })
  return { ...job, shelf: () => shelf, refresh, restore, problems }
}

export function kept(folder: string): string {
  return `${folder} has hand edits and is left as it is. Delete that folder to have it derived again.`
}
