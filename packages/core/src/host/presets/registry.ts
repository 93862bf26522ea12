import { setTimeout as sleep } from 'node:timers/promises'
import type { Document } from 'yaml'
import { causeOf, logWarning, UserError } from '../../errors.ts'
import { messages } from '../../locales/index.ts'
import { parseComposition, type PresetRecipe } from '../../preset-rows.ts'
import { inLocale } from '../../report.ts'
import { hostHas } from '../features.ts'
import { uiLocale } from '../locale.ts'
import type { Context } from '../types.ts'
import { fallBackToStandard, rememberPreset } from './fallback.ts'

export interface PresetInfo {
  id: string
  name?: string
  description?: string
  /** Shipped with the host, whose page supplies the name and description. */
  official: boolean
  /** Why the host cannot mount it. */
  broken?: string
}

/** The host's presets, and those that this plugin derives from them. */
export interface Presets {
  list(): Promise<PresetInfo[]>
  read(id: string): Promise<Document>
  /** The composition's text, without waiting. For the preset of a live agent, or one that ships with the host. */
  peek(id: string): string | undefined
  /** Derives a preset and puts it in the host's picker until the plugin is unloaded. */
  install(recipe: PresetRecipe): Promise<void>
  /** Its sessions then resume as Standard, and so do new ones while it is the default. */
  uninstall(id: string): Promise<void>
}

/** Stored clones may name a source by the id that it had on an earlier host. */
const RENAMED = new Map([['code', 'ptc']])

/** Plugins register their presets at the same moment, and one's source may be another's. */
const SOURCE_WAIT_MS = 3000
const POLL_MS = 20

/** Runs `job` once the host's presets can be read; never, in a profile without presets. A failure is logged. */
export function whenPresetsReady(ctx: Context, job: (presets: Presets) => Promise<void>): void {
  ctx.inject(['agentPresets', 'loader'], (scope) => {
    if (!hostHas(scope, 'presets')) return
    // The registry fills as rows load. The loader also waits for this plugin, so it cannot be awaited here.
    const done = scope.loader
      .await()
      .then(async () => job(await openPresets(scope)))
      .catch((error: unknown) => logWarning(ctx, causeOf(error)))
    scope.on('dsh-lean/presets-wanted', () => done)
    fallBackToStandard(scope)
  })
}

async function openPresets(ctx: Context): Promise<Presets> {
  const registry = ctx.agentPresets
  const installed = new Map<string, () => Promise<void>>()
  const texts = new Map<string, string>()
  const readDocument = (id: string) => registry.readDocument(id).catch(() => undefined)

  async function keepText(id: string | undefined): Promise<void> {
    const document = id !== undefined && (await readDocument(id))
    if (document) texts.set(id, document.content)
  }
  // The host waits for `agent/created` before the agent's first step.
  ctx.on('agent/created', ({ agent }) => keepText(registry.composedPreset(agent.ctx)).then(() => undefined))
  ctx.on('agent-preset/selected', (_, id) => void keepText(id))
  await Promise.all((await registry.list()).map(({ id }) => keepText(id)))

  async function readSource(id: string, waitMs = 0) {
    for (const deadline = Date.now() + waitMs; ; await sleep(POLL_MS)) {
      const document = (await readDocument(id)) ?? (await readDocument(RENAMED.get(id) ?? id))
      if (document) return document
      if (Date.now() >= deadline) throw new UserError(messages.noPreset(id))
    }
  }

  async function uninstall(id: string): Promise<void> {
    const unregister = installed.get(id)
    installed.delete(id)
    await unregister?.()
  }
  ctx.effect(() => () => Promise.all([...installed.keys()].map(uninstall)))
  const othersSettledAt = Date.now() + SOURCE_WAIT_MS

  return {
    // The host's own presets are the ones that declare no name.
    list: async () => (await registry.list()).map((preset) => ({ ...preset, official: preset.name === undefined })),
    read: async (id) => parseComposition((await readSource(id)).content),
    peek: (id) => texts.get(id),
    async install(recipe) {
      const { id, name = id, description } = recipe
      const composition = parseComposition((await readSource(recipe.from, othersSettledAt - Date.now())).content)
      recipe.edit(composition)
      if (!installed.has(id) && (await readDocument(id))) throw new UserError(messages.presetTaken(id))
      await uninstall(id)
      const unregister = await registry.register({
        id,
        plugins: composition.toJS(),
        // The host reads these whenever it lists its presets.
        get name() {
          return inLocale(name, uiLocale())
        },
        get description() {
          return inLocale(description, uiLocale())
        },
      })
      installed.set(id, unregister)
      await keepText(id)
      await rememberPreset(ctx, id).catch((error: unknown) => logWarning(ctx, causeOf(error)))
    },
    uninstall,
  }
}
