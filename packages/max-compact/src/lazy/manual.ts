import { isRecord, type ToolSchema } from '@dsh-lean/core/internal'
import { mapSchemas } from '../plan/json-schema.ts'

const written = new WeakMap<ToolSchema, string>()

/** A tool's full text and schema on one line, less the keywords that say nothing to a caller. */
export function manualOf(tool: ToolSchema): string {
  const known = written.get(tool)
  if (known) return known
  const { name, description, parameters } = tool
  const lean = mapSchemas(withoutUnusedDefinitions(parameters), ({ $schema: _draft, title, ...schema }, key) =>
    typeof title === 'string' && key !== undefined && letters(title) !== letters(key) ? { title, ...schema } : schema,
  )
  const manual = JSON.stringify({ name, description, parameters: lean })
  written.set(tool, manual)
  return manual
}

const letters = (text: string) => text.toLowerCase().replace(/[\s_-]/g, '')

/** Servers made from an OpenAPI document give each tool the definitions of the whole API. */
function withoutUnusedDefinitions({ $defs, ...schema }: Record<string, unknown>): Record<string, unknown> {
  if (!isRecord($defs)) return schema
  const referredTo = (part: unknown) =>
    Array.from(JSON.stringify(part ?? {}).matchAll(/"#\/\$defs\/([^"/]+)/g), ([, name = '']) => name)
  const used = new Set(referredTo(schema))
  for (const name of used) for (const inner of referredTo($defs[name])) used.add(inner)
  // A name that is not there is escaped, or belongs to a nested schema.
  if (!used.isSubsetOf(new Set(Object.keys($defs)))) return { ...schema, $defs }
  return used.size > 0 ? { ...schema, $defs: Object.fromEntries([...used].map((name) => [name, $defs[name]])) } : schema
}

export function guidanceLine(text: string): string {
  return `Guidance: ${text.replace(/\s+/g, ' ')}`
}

/** The manuals that a text holds, each with its tool's name, and the lines of guidance, which have none. */
export function manualsIn(text: string): { line: string; name?: string }[] {
  const lines = text.matchAll(/^(?:\{"name":"([^"]+)","description":"[^\n]*\}|Guidance: [^\n]*)$/gm)
  return Array.from(lines, ([line, name]) => ({ line, name }))
}
