import { type Block, listRows, type Report, t, warning } from '@dsh-lean/core/internal'
import type { Parts } from '../parts.ts'
import { OFF, ON } from '../words.ts'
import { findPreset, shelfOf } from './lookup.ts'

export function cloneWarnings({ clones }: Parts): Block[] {
  return [...clones.problems].map(([id, problem]) => warning(t(`Preset ${id}: ${problem}`, `预设 ${id}：${problem}`)))
}

export async function listPresets(parts: Parts): Promise<Report> {
  const clones = parts.settings.chosen().presets
  const rows = (await shelfOf(parts).list()).map(({ id, name = id, official, broken = '' }) => {
    const from = clones.find((clone) => clone.id === id)?.from
    const other = official ? t('official', '官方') : t('external', '外部')
    return [id, name, from ? t(`managed, from ${from}`, `受管，源自 ${from}`) : other, broken]
  })
  return {
    title: t('Presets. /mc preset <id> shows the rows of one.', '预设。/mc preset <id> 可查看其中的行。'),
    blocks: [{ kind: 'table', head: ['id', t('Name', '名称'), t('Kind', '类型'), ''], rows }, ...cloneWarnings(parts)],
  }
}

export async function showPreset(parts: Parts, typed: string): Promise<Report> {
  const shelf = shelfOf(parts)
  const { id } = await findPreset(shelf, typed)
  const rows = listRows(await shelf.read(id)).map(({ path, plugin, enabled }) => {
    const state = typeof enabled === 'string' ? t(`off when ${enabled}`, `当 ${enabled} 时关闭`) : enabled ? ON : OFF
    return [path, state, plugin]
  })
  const head = [t('Row', '行'), t('State', '状态'), t('Plugin', '插件')]
  return { title: t(`The rows of ${id}`, `${id} 的行`), blocks: [{ kind: 'table', filterable: true, head, rows }] }
}
