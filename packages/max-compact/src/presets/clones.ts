// A clone is stored as its source and its edits, and derived again at each start, so that it follows upgrades.
import {
  type Context,
  didYouMean,
  listRows,
  type PresetInfo,
  type PresetRecipe,
  type Presets,
  setRowEnabled,
  type Text,
  textOfError,
  UserError,
  whenPresetsReady,
} from '@dsh-lean/core/internal'
import { type Clone, PresetId } from '../config.ts'
import { messages } from '../locales/index.ts'
import type { SettingsFile } from '../settings.ts'

export interface Clones {
  /** Absent in a profile without presets. */
  presets(): Presets | undefined
  /** Why a clone could not be derived, by id. */
  problems: ReadonlyMap<string, Text>
  /** Each of these throws, in the user's words, when it cannot be done. */
  requirePresets(): Presets
  find(typed: string): Promise<PresetInfo>
  add(source: string, id: string, name?: string): Promise<Clone>
  toggle(id: string, row: string, wanted?: boolean): Promise<{ path: string; enabled: boolean; idleGroup?: string }>
  remove(id: string): Promise<void>
}

function recipeOf({ id, from, name, rows }: Clone): PresetRecipe {
  return {
    id,
    from,
    name,
    description: messages.cloneDescription(from),
    edit(composition) {
      // A row that an upgrade removed from the source must not hold the clone back.
      const present = new Set(listRows(composition).flatMap((row) => [row.id, row.path]))
      for (const [row, enabled] of Object.entries(rows)) if (present.has(row)) setRowEnabled(composition, row, enabled)
    },
  }
}

/** The clones that follow this one, directly or not. A clone stands after its source. */
function heirsOf(id: string, clones: readonly Clone[]): Clone[] {
  const line = new Set([id])
  return clones.filter((clone) => line.has(clone.from) && line.add(clone.id))
}

export function mountClones(ctx: Context, settings: SettingsFile): Clones {
  const problems = new Map<string, Text>()
  let presets: Presets | undefined

  whenPresetsReady(ctx, async (ready) => {
    presets = ready
    for (const clone of settings.chosen().presets) {
      await install([clone]).catch((error: unknown) => problems.set(clone.id, textOfError(error)))
    }
  })

  function requirePresets(): Presets {
    if (!presets) throw new UserError(messages.noPresets)
    return presets
  }

  async function install(clones: Clone[]): Promise<void> {
    for (const clone of clones) {
      await requirePresets().install(recipeOf(clone))
      problems.delete(clone.id)
    }
  }

  async function find(typed: string): Promise<PresetInfo> {
    const all = await requirePresets().list()
    const preset = all.find(({ id }) => id === typed.toLowerCase())
    if (preset) return preset
    throw new UserError(
      messages.noPreset(
        typed,
        didYouMean(
          typed,
          all.map(({ id }) => id),
        ),
      ),
    )
  }

  async function findClone(clones: readonly Clone[], typed: string): Promise<Clone> {
    const clone = clones.find(({ id }) => id === typed.toLowerCase())
    if (!clone) throw new UserError(messages.notManaged((await find(typed)).id))
    return clone
  }

  return {
    presets: () => presets,
    problems,
    requirePresets,
    find,

    async add(source, id, name) {
      if (!PresetId.safeParse(id).success) throw new UserError(messages.badPresetId(id))
      const clone = { id, from: (await find(source)).id, name, rows: {} }
      await settings.update(async (draft, current) => {
        const taken = [...current.presets, ...(await requirePresets().list())]
        if (taken.some((preset) => preset.id === id)) throw new UserError(messages.presetExists(id))
        await install([clone])
        draft.presets.push(clone)
      })
      return clone
    },

    async toggle(typedId, row, wanted) {
      const { id } = await findClone(settings.chosen().presets, typedId)
      const composition = await requirePresets().read(id)
      const { path, enabled } = setRowEnabled(composition, row, wanted)

      await settings.update(async (draft, current) => {
        const before = await findClone(current.presets, id)
        const after = { ...before, rows: { ...before.rows, [path]: enabled === true } }
        const heirs = heirsOf(id, current.presets)
        await install([after, ...heirs])
        const changed = new Set([id, ...heirs.map((heir) => heir.id)])
        const failed = (await requirePresets().list()).find((preset) => changed.has(preset.id) && preset.broken)
        if (failed) {
          await install([before, ...heirs])
          throw new UserError(messages.wouldNotMount(failed.id, failed.broken ?? ''))
        }
        const place = draft.presets.findIndex((clone) => clone.id === id)
        draft.presets[place < 0 ? draft.presets.length : place] = after
      })
      const idleGroup = listRows(composition).find(
        (group) => group.enabled === false && path.startsWith(`${group.path}/`),
      )
      return { path, enabled: enabled === true, idleGroup: idleGroup?.path }
    },

    async remove(id) {
      await settings.update(async (draft, current) => {
        await findClone(current.presets, id)
        if (settings.row.presets.some((clone) => clone.id === id)) throw new UserError(messages.presetInRow(id))
        const [heir] = heirsOf(id, current.presets)
        if (heir) throw new UserError(messages.presetHasHeir(heir.id))
        draft.presets = draft.presets.filter((clone) => clone.id !== id)
      })
      await requirePresets().uninstall(id)
      problems.delete(id)
    },
  }
}
