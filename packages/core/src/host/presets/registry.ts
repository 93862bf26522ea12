import { parseComposition } from '../../preset-rows.ts'
import type { Context } from '../types.ts'
import type { PresetShelf } from './shelf.ts'

interface Display {
  name?: string
  description?: string
}

/** The preset service of hosts that keep presets in memory. */
interface Registry {
  list(): Promise<(Display & { id: string; broken?: string })[]>
  readDocument(id: string): Promise<Display & { content: string }>
  register(definition: Display & { id: string; plugins: unknown }): Promise<() => Promise<void>>
}

/** A registry does not say who declared a preset. */
const SHIPPED = ['standard', 'minimal', 'code', 'ptc', 'cordis']

export function isRegistry(presets: object): presets is Registry {
  return 'register' in presets
}

export function registryShelf(ctx: Context, registry: Registry): PresetShelf {
  const installed = new Map<string, () => Promise<void>>()

  async function uninstall(id: string) {
    await installed.get(id)?.()
    installed.delete(id)
    return {}
  }
  ctx.effect(() => () => Promise.all([...installed.keys()].map(uninstall)))

  return {
    list: async () => (await registry.list()).map((preset) => ({ ...preset, official: SHIPPED.includes(preset.id) })),
    read: async (id) => parseComposition((await registry.readDocument(id)).content),
    async install(recipe) {
      const source = await registry.readDocument(recipe.from)
      const composition = await parseComposition(source.content)
      recipe.edit(composition)
      await uninstall(recipe.id)
      const { id, name = id, description = source.description } = recipe
      installed.set(id, await registry.register({ id, name, description, plugins: composition.toJS() }))
      return {}
    },
    uninstall,
    mountProblem: async (id) => (await registry.list()).find((preset) => preset.id === id)?.broken,
  }
}
