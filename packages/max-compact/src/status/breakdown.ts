import { type Block, joinText, type Section, t, type Text, type ToolSchema } from '@dsh-lean/core/internal'
import { labelTools } from '../lazy/families.ts'
import { type Request, tokensOf } from '../request.ts'

type Row = [label: Text, stock: number, now: number]
type Part = ToolSchema | Section

/** Where a request's tokens go, stock beside now. The rows add up to the whole. */
export function breakdown(stock: Request, now: Request): Block {
  const families = labelTools(
    [...stock.tools, ...now.tools].map(({ name }) => name),
    1,
  )
  const rows = [
    ...largest(t('Tools', '工具'), 8, compare(stock.tools, now.tools, families)),
    ...largest(t('Section', '段落'), 4, compare(stock.sections, now.sections)),
    ...largest(t('Context', '上下文'), 3, compare(stock.contexts, now.contexts)),
  ]
  return { kind: 'bars', head: [t('Estimated tokens', '估算 token'), t('Stock', '原始'), t('Now', '现在')], rows }
}

function compare(stock: Part[], now: Part[], groups?: Map<string, string>): Row[] {
  const rows = new Map<string, Row>()
  for (const [column, parts] of [[1, stock] as const, [2, now] as const]) {
    for (const part of parts) {
      const group = groups?.get(part.name) ?? part.name
      const row = rows.get(group) ?? [group, 0, 0]
      row[column] += tokensOf(part)
      rows.set(group, row)
    }
  }
  return [...rows.values()]
}

/** The `limit` largest rows, and the rest as one. */
function largest(kind: Text, limit: number, rows: Row[]): Row[] {
  const size = ([, stock, now]: Row) => Math.max(stock, now)
  const sorted = rows.filter((row) => size(row) > 0).sort((a, b) => size(b) - size(a))
  const rest = sorted.length > limit + 1 ? sorted.splice(limit) : []
  const sum = (column: 1 | 2) => rest.reduce((total, row) => total + row[column], 0)
  if (rest.length > 0) sorted.push([t(`${rest.length} others`, `其余 ${rest.length} 项`), sum(1), sum(2)])
  return sorted.map(([label, ...sizes]) => [joinText([kind, label], ' · '), ...sizes])
}
