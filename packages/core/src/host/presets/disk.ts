import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { causeOf, UserError } from '../../errors.ts'
import { readText } from '../../files.ts'
import { digest, readFolder, removeManagedFolder, writeManagedFolder } from '../../managed-folder.ts'
import { locate } from '../../paths.ts'
import { loadYaml, parseComposition } from '../../preset-rows.ts'
import { t } from '../../report.ts'
import type { Context } from '../types.ts'
import type { PresetShelf } from './shelf.ts'

const COMPOSITION = 'agent.cordis.yml'
const MAX_COMPOSITION_BYTES = 4 * 1024 * 1024
const PRESET_ID = /^[a-z0-9][a-z0-9-]*$/

/** Private to the host, whose public ways to mount all keep the mount for good. */
interface StandingMounts {
  standing: Map<string, unknown>
  ensureStanding?(preset: object): Promise<{ scope: { dispose(): Promise<void> } }>
}

/** A mount left standing would hold what only one preset may have, such as the tools of `cordis`. */
async function tryMounting(presets: Context['agentPresets'], id: string): Promise<void> {
  const mounts = presets as unknown as StandingMounts
  // Under a name of its own, so that no session joins it.
  const trial = { ...(await presets.resolve(id)), id: `${id} (trial)` }
  const mount = await mounts.ensureStanding?.(trial)
  if (mount) {
    mounts.standing.delete(trial.id)
    await mount.scope.dispose()
  } else await presets.standingKeyFor(id)
}

/** For hosts that keep each preset in a folder, which outlives the plugin that wrote it. */
export function diskShelf(presets: Context['agentPresets'], owner: string): PresetShelf {
  function folderIn(root: { path: string }, id: string): string {
    if (!PRESET_ID.test(id)) {
      throw new UserError(
        t(`"${id}" cannot be a preset id: use a-z, 0-9 and "-".`, `“${id}”不能用作预设 id：请使用 a-z、0-9 和“-”。`),
      )
    }
    return join(locate('.', root.path), id)
  }

  // The host's own look-up parses every preset, and cannot answer without waiting.
  const find = (id: string) =>
    presets.roots.map((root) => folderIn(root, id)).find((folder) => existsSync(join(folder, COMPOSITION)))
  const textIn = (folder: string) => readText(join(folder, COMPOSITION), MAX_COMPOSITION_BYTES)

  function ownFolder(id: string): string {
    const root = presets.roots.findLast(({ trust }) => trust === 'user')
    if (!root) throw new Error('this profile has no folder for presets of its own')
    return folderIn(root, id)
  }

  return {
    list: async () => (await presets.list()).map((preset) => ({ ...preset, official: preset.trust === 'system' })),
    read: async (id) => parseComposition(await presets.read(id)),
    peek(id) {
      const folder = find(id)
      return folder && textIn(folder)
    },
    async install(recipe) {
      const { id, name = id, revision } = recipe
      const [source, folder] = [find(recipe.from), ownFolder(id)]
      if (!source) throw new UserError(t(`There is no preset "${recipe.from}".`, `没有名为“${recipe.from}”的预设。`))
      if ((find(id) ?? folder) !== folder) {
        throw new UserError(t(`The host already has a preset "${id}".`, `宿主已有名为“${id}”的预设。`))
      }
      const description = recipe.description ?? (await presets.resolve(recipe.from)).description
      // Rows may name files beside the composition, so those come along.
      const files = await readFolder(source)
      const inputs = [revision, name, description, ...[...files].map(([path, data]) => [path, digest(data)])]
      const build = () => {
        const composition = parseComposition(textIn(source))
        recipe.edit(composition)
        return files
          .set(COMPOSITION, Buffer.from(composition.toString({ lineWidth: 0 })))
          .set('preset.yml', Buffer.from(loadYaml().stringify({ name, description })))
      }
      const stamp = revision && digest(Buffer.from(JSON.stringify(inputs)))
      return (await writeManagedFolder(folder, owner, build, stamp)) ? {} : { handEdited: folder }
    },
    async uninstall(id) {
      const folder = ownFolder(id)
      // The host's own removal also clears a default that points at the preset.
      return (await removeManagedFolder(folder, owner, () => presets.remove(id))) ? {} : { handEdited: folder }
    },
    mountProblem: (id) => tryMounting(presets, id).then(() => undefined, causeOf),
  }
}
