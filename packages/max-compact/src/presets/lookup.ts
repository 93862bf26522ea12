import { didYouMean, type PresetInfo, type Presets, t, UserError } from '@dsh-lean/core/internal'
import type { Clone } from '../config.ts'
import type { Parts } from '../parts.ts'

export function shelfOf({ clones }: Parts): Presets {
  const shelf = clones.shelf()
  if (!shelf) throw new UserError(t('This profile has no presets.', '此配置档没有预设。'))
  return shelf
}

export async function findPreset(shelf: Presets, typed: string): Promise<PresetInfo> {
  const presets = await shelf.list()
  const preset = presets.find(({ id }) => id === typed.toLowerCase())
  if (preset) return preset
  const ids = presets.map(({ id }) => id)
  throw new UserError(t(`There is no preset "${typed}".`, `没有名为“${typed}”的预设。`), didYouMean(typed, ids))
}

export async function findClone(shelf: Presets, clones: readonly Clone[], typed: string): Promise<Clone> {
  const clone = clones.find(({ id }) => id === typed.toLowerCase())
  if (clone) return clone
  const { id } = await findPreset(shelf, typed)
  throw new UserError(
    t(
      `"${id}" is not managed by /mc in this profile. Work on a clone: /mc preset clone ${id} my-${id}`,
      `“${id}”不由此配置档的 /mc 管理。请先克隆：/mc preset clone ${id} my-${id}`,
    ),
  )
}
