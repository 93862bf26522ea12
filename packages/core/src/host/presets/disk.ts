import { basename, dirname, join } from 'node:path'
import { causeOf } from '../../errors.ts'
import { readFolder, removeManagedFolder, writeManagedFolder } from '../../managed-folder.ts'
import { parseComposition } from '../../preset-rows.ts'
import type { Context } from '../types.ts'
import type { PresetShelf } from './shelf.ts'

/** For hosts that keep each preset in a folder, which outlives the plugin that wrote it. */
export function diskShelf(presets: Context['agentPresets'], owner: string): PresetShelf {
  function folderOf(id: string): string {
    const root = presets.roots.findLast(({ trust }) => trust === 'user')
    if (!root) throw new Error('this profile has no folder for presets of its own')
    return join(root.path, id)
  }
  const read = async (id: string) => parseComposition(await presets.read(id))

  return {
    list: async () => (await presets.list()).map((preset) => ({ ...preset, official: preset.trust === 'system' })),
    read,
    async install(recipe) {
      const source = await presets.resolve(recipe.from)
      const composition = await read(recipe.from)
      recipe.edit(composition)
      const { id, name = id, description = source.description } = recipe
      const { stringify } = await import('yaml')
      // Rows may name files beside the composition, so those come along.
      const files = await readFolder(dirname(source.path))
      files.set(basename(source.path), Buffer.from(composition.toString({ lineWidth: 0 })))
      files.set('preset.yml', Buffer.from(stringify({ name, description })))
      return (await writeManagedFolder(folderOf(id), owner, files)) ? {} : { handEdited: folderOf(id) }
    },
    uninstall: async (id) =>
      // The host's own removal also clears a default that points at the preset.
      (await removeManagedFolder(folderOf(id), owner, () => presets.remove(id))) ? {} : { handEdited: folderOf(id) },
    mountProblem: (id) => presets.standingKeyFor(id).then(() => undefined, causeOf),
  }
}
