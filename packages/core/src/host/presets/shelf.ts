import type { Document } from 'yaml'
import { causeOf } from '../../errors.ts'
import type { PresetRecipe } from '../../preset-rows.ts'
import type { Context } from '../types.ts'
import { diskShelf } from './disk.ts'
import { isRegistry, registryShelf } from './registry.ts'

export interface PresetInfo {
  id: string
  name?: string
  /** Shipped with the host. */
  official: boolean
  /** Why the host cannot mount it. */
  broken?: string
}

/** The host's presets, whether it keeps them in folders or in memory. */
export interface PresetShelf {
  list(): Promise<PresetInfo[]>
  read(id: string): Promise<Document>
  /** Derives the preset and puts it in the host's picker. Files that `owner` did not write as they are stay, and their folder is returned. */
  install(recipe: PresetRecipe): Promise<{ handEdited?: string }>
  /** Removes a preset that `owner` installed. One with hand edits stays, and its folder is returned. */
  uninstall(id: string): Promise<{ handEdited?: string }>
  /** Mounts the preset; returns the cause if that fails. */
  mountProblem(id: string): Promise<string | undefined>
}

/** Runs `job` once the host's presets can be read; never, in a profile without presets. A failure is logged. */
export function whenPresetsReady(
  ctx: Context,
  owner: string,
  job: (shelf: PresetShelf, scope: Context) => Promise<void>,
): void {
  ctx.inject(['agentPresets', 'loader'], async (scope) => {
    const presets: object = scope.agentPresets
    const report = (error: unknown) => ctx.logger.warn(`${owner}: ${causeOf(error)}`)
    if (!isRegistry(presets)) return job(diskShelf(scope.agentPresets, owner), scope).catch(report)
    // A registry fills as rows load, and waits for the loader, which waits for us: so this is not awaited.
    void scope.loader
      .await()
      .then(() => job(registryShelf(scope, presets), scope))
      .catch(report)
  })
}
