import { setTimeout as sleep } from 'node:timers/promises'
import { causeOf, logWarning } from '../../errors.ts'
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

/** Plugins register their presets at the same moment, and one's source may be another's. */
const SOURCE_WAIT_MS = 500

export function isRegistry(presets: object): presets is Registry {
  return 'register' in presets
}

export async function registryShelf(ctx: Context, registry: Registry): Promise<PresetShelf> {
  const installed = new Map<string, () => Promise<void>>()
  let texts = new Map<string, string>()

  async function readAll(): Promise<void> {
    try {
      const documents = (await registry.list()).map(
        async ({ id }) => [id, (await registry.readDocument(id)).content] as const,
      )
      texts = new Map(await Promise.all(documents))
    } catch (error) {
      logWarning(ctx, `the presets could not be read: ${causeOf(error)}`)
    }
  }
  // These hosts wait for `agent/created` before the agent's first step.
  ctx.on('agent/created', readAll as () => void)
  ctx.on('agent-preset/selected', () => void readAll())
  await readAll()

  async function uninstall(id: string) {
    await installed.get(id)?.()
    installed.delete(id)
    return {}
  }
  ctx.effect(() => () => Promise.all([...installed.keys()].map(uninstall)))

  return {
    list: async () => (await registry.list()).map((preset) => ({ ...preset, official: SHIPPED.includes(preset.id) })),
    read: async (id) => parseComposition((await registry.readDocument(id)).content),
    peek: (id) => texts.get(id),
    async install(recipe) {
      const readSource = () => registry.readDocument(recipe.from)
      const source = await readSource().catch(() => sleep(SOURCE_WAIT_MS).then(readSource))
      const composition = parseComposition(source.content)
      recipe.edit(composition)
      await uninstall(recipe.id)
      const { id, name = id, description = source.description } = recipe
      installed.set(id, await registry.register({ id, name, description, plugins: composition.toJS() }))
      await readAll()
      return {}
    },
    uninstall,
    mountProblem: async (id) => (await registry.list()).find((preset) => preset.id === id)?.broken,
  }
}
