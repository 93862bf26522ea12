import { listRows, type Presets, type Report, setRowEnabled, t, UserError, warning } from '@dsh-lean/core/internal'
import { type Clone, PresetId } from '../config.ts'
import type { Parts } from '../parts.ts'
import { recipeOf } from './clones.ts'
import { findClone, findPreset, shelfOf } from './lookup.ts'

async function install(shelf: Presets, clone: Clone): Promise<void> {
  await shelf.install(recipeOf(clone))
}

/** The clones that follow this one, directly or not. A clone stands after its source. */
function heirsOf(id: string, clones: readonly Clone[]): Clone[] {
  const line = new Set([id])
  return clones.filter((clone) => line.has(clone.from) && line.add(clone.id))
}

async function firstUnmountable(shelf: Presets, changed: Clone, heirs: Clone[]) {
  for (const heir of heirs) await shelf.install(recipeOf(heir))
  for (const { id } of [changed, ...heirs]) {
    const problem = (await shelf.list()).find((preset) => preset.id === id)?.broken
    if (problem !== undefined) return { id, problem }
  }
  return undefined
}

export async function clonePreset(parts: Parts, source: string, typedId: string, name?: string): Promise<Report> {
  const shelf = shelfOf(parts)
  const id = typedId.toLowerCase()
  if (!PresetId.safeParse(id).success) {
    throw new UserError(
      t(`"${id}" cannot be a preset id: use a-z, 0-9 and "-".`, `“${id}”不能用作预设 id：请使用 a-z、0-9 和“-”。`),
    )
  }
  const clone = { id, from: (await findPreset(shelf, source)).id, name, rows: {} }
  await parts.settings.update(async (draft, { presets }) => {
    if ([...presets, ...(await shelf.list())].some((preset) => preset.id === id)) {
      throw new UserError(t(`There is a preset "${id}" already.`, `已有名为“${id}”的预设。`))
    }
    await install(shelf, clone)
    draft.presets.push(clone)
  })
  return {
    title: t(
      `${id} is in the preset picker, and follows ${clone.from}.`,
      `${id} 已加入预设列表，并跟随 ${clone.from}。`,
    ),
  }
}

export async function toggleRow(parts: Parts, typedId: string, typedRow: string, wanted?: boolean): Promise<Report> {
  const shelf = shelfOf(parts)
  const { id } = await findClone(shelf, parts.settings.chosen().presets, typedId)
  const composition = await shelf.read(id)
  const { path, enabled } = setRowEnabled(composition, typedRow, wanted)

  await parts.settings.update(async (draft, { presets }) => {
    const before = await findClone(shelf, presets, id)
    const after = { ...before, rows: { ...before.rows, [path]: enabled === true } }
    const heirs = heirsOf(id, presets)
    await install(shelf, after)
    const broken = await firstUnmountable(shelf, after, heirs)
    if (broken) {
      for (const clone of [before, ...heirs]) await shelf.install(recipeOf(clone))
      const reason = t(`Nothing changed: ${broken.id} would not mount. `, `未作更改：${broken.id} 将无法加载。`)
      throw new UserError(reason, broken.problem)
    }
    const place = draft.presets.findIndex((clone) => clone.id === id)
    draft.presets[place < 0 ? draft.presets.length : place] = after
  })
  await parts.clones.refresh()

  const idleGroup = listRows(composition).find((row) => row.enabled === false && path.startsWith(`${row.path}/`))?.path
  return {
    title: enabled
      ? t(`${path} is on in ${id}, for new sessions.`, `已在 ${id} 中开启 ${path}，对新会话生效。`)
      : t(`${path} is off in ${id}, for new sessions.`, `已在 ${id} 中关闭 ${path}，对新会话生效。`),
    blocks:
      enabled && idleGroup
        ? [warning(t(`Its group ${idleGroup} is off.`, `它所在的组 ${idleGroup} 处于关闭状态。`))]
        : [],
  }
}

export async function removePreset(parts: Parts, typedId: string): Promise<Report> {
  const shelf = shelfOf(parts)
  const id = typedId.toLowerCase()
  await parts.settings.update(async (draft, { presets }) => {
    await findClone(shelf, presets, id)
    if (parts.settings.row.presets.some((clone) => clone.id === id)) {
      throw new UserError(t(`"${id}" is in the row's config. Remove it there.`, `“${id}”来自配置行，请在那里删除。`))
    }
    const child = presets.find(({ from }) => from === id)?.id
    if (child)
      throw new UserError(t(`"${child}" is a clone of it. Remove that first.`, `“${child}”克隆自它，请先删除。`))
    await shelf.uninstall(id)
    draft.presets = draft.presets.filter((clone) => clone.id !== id)
  })
  await parts.clones.refresh()
  const text = t('Its sessions resume as Standard.', '它的会话将以标准模式恢复。')
  return { title: t(`${id} is removed.`, `已删除 ${id}。`), blocks: [warning(text)] }
}
