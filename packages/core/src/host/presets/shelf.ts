import type { Document } from 'yaml'
import { causeOf, logWarning } from '../../errors.ts'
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
  /** The composition's text, without waiting. For the preset of a live agent, or one that ships with the host. */
  peek(id: string): string | undefined
  /** Derives the preset and puts it in the host's picker. Files that `owner` did not write as they are stay, and their folder is returned. */
  install(recipe: PresetRecipe): Promise<{ handEdited?: string }>
  /** Removes a preset that `owner` installed. One with hand edits stays, and its folder is returned. */
  uninstall(id: string): Promise<{ handEdited?: string }>
  /** Tries to mount the preset; returns the cause if that fails. */
  mountProblem(id: string): Promise<string | undefined>
}

export interface PresetJob {
  /** An `apply` that awaits this keeps the host from announcing itself until presets on disk are written. */
  beforeFirstSession(): Promise<void>
}

const DISK_PRESETS_PLUGIN = '@deepseek-ai/dsh-agent-presets'

/** Runs `job` once the host's presets can be read; never, in a profile without presets. A failure is logged. */
export function whenPresetsReady(
  ctx: Context,
  owner: string,
  job: (shelf: PresetShelf, scope: Context) => Promise<void>,
): PresetJob {
  const fiber = ctx.inject(['agentPresets', 'loader'], async (scope) => {
    const presets: object = scope.agentPresets
    const report = (error: unknown) => logWarning(ctx, `${owner}: ${causeOf(error)}`)
    if (!isRegistry(presets)) return job(diskShelf(scope.agentPresets, owner), scope).catch(report)
    // A registry fills as rows load, and waits for the loader, which waits for us: so this is not awaited.
    void scope.loader
      .await()
      .then(async () => job(await registryShelf(scope, presets), scope))
      .catch(report)
  })
  return {
    // The loader waits for rows and not for what they inject, and a profile without presets must still boot.
    async beforeFirstSession() {
      const rows = [...(ctx.get('loader')?.entries() ?? [])].filter((row) => row.options.name === DISK_PRESETS_PLUGIN)
      await Promise.allSettled(rows.map((row) => row.refresh().then(() => row.fiber?.await())))
      await fiber.await()
    },
  }
}
