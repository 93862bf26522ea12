import type { Document } from 'yaml'
import { listRows } from '../../preset-rows.ts'

/** The template with which a preset's persona row begins the system text. */
export function personaOf(composition: Document): string | undefined {
  const row = listRows(composition).find(({ plugin }) => plugin === '@deepseek-ai/dsh-persona')
  const text = row?.node.getIn(['config', 'prefix'])
  return typeof text === 'string' ? text : undefined
}
