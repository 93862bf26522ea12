import type { Document } from 'yaml'
import { listRows } from '../../preset-rows.ts'

/** The template of a preset's persona row. Its key is `text` on early hosts and `prefix` on later ones. */
export function personaOf(composition: Document): string | undefined {
  const row = listRows(composition).find(({ plugin }) => plugin === '@deepseek-ai/dsh-persona')
  const text = row?.node.getIn(['config', 'prefix']) ?? row?.node.getIn(['config', 'text'])
  return typeof text === 'string' ? text : undefined
}
