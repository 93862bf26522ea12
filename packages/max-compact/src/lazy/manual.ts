import type { ToolSchema } from '@dsh-lean/core/internal'
import { mapSchemas } from '../json-schema.ts'

/** A tool's full text and schema on one line, less the keywords that say nothing to a caller. */
export function manualOf({ name, description, parameters }: ToolSchema): string {
  const lean = mapSchemas(parameters, ({ $schema: _draft, title, ...schema }, key) =>
    typeof title === 'string' && key !== undefined && letters(title) !== letters(key) ? { title, ...schema } : schema,
  )
  return JSON.stringify({ name, description, parameters: lean })
}

const letters = (text: string) => text.toLowerCase().replace(/[\s_-]/g, '')

/** The tools whose manuals a text holds. */
export function manualsIn(text: string): string[] {
  return Array.from(text.matchAll(/^\{"name":"([^"]+)","description":".*\}$/gm), ([, name = '']) => name)
}
