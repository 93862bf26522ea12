// How a deferred tool is introduced to the model: by its manual in the history, or by joining the tool list.
import { isRecord, rememberFor, type ToolSchema } from '@dsh-lean/core/internal'
import { type Seen, topics } from '../session.ts'
import { CALL } from '../tool-names.ts'
import { mapSchemas } from './json-schema.ts'

/** One agent's tools, as the gateway needs to know them. */
export interface Toolbox {
  /** Every tool that the agent may call, but for the gateway's own. */
  tools: ReadonlyMap<string, ToolSchema>
  /** Activated or not. */
  deferred: ReadonlyMap<string, ToolSchema>
  /** Whether a tool that is found joins the tool list. */
  addsTools: boolean
  /** The sections that left the system text with this tool. */
  guidanceOf: (name: string) => string[]
  seen: Seen
}

/** Lines for the model, and the topics under which the log records that it has read them. */
export interface Told {
  lines: string[]
  topics: string[]
}

/** A tool's full text and schema on one line, less the keywords that say nothing to a caller. */
export const manualOf: (tool: ToolSchema) => string = rememberFor(({ name, description, parameters }) => {
  const letters = (text: string) => text.toLowerCase().replace(/[\s_-]/g, '')
  const lean = mapSchemas(withoutUnusedDefinitions(parameters), ({ $schema: _draft, title, ...schema }, key) =>
    typeof title === 'string' && key !== undefined && letters(title) !== letters(key) ? { title, ...schema } : schema,
  )
  return JSON.stringify({ name, description, parameters: lean })
})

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

/** The tool with its manual's schema, for the tool list. */
export const asListed: (tool: ToolSchema) => ToolSchema = rememberFor(
  (tool) => JSON.parse(manualOf(tool)) as ToolSchema,
)

const topicOf = rememberFor((tool: ToolSchema) => topics.manual(tool.name, manualOf(tool)))

export function hasManual(seen: Seen, tool: ToolSchema): boolean {
  return seen.canRead(topicOf(tool))
}

export function isListed(seen: Seen, name: string): boolean {
  return seen.lastTools.some((tool) => tool.name === name)
}

/** The guidance for these tools that the model cannot read in its history. Tools of one family share theirs. */
export function unreadGuidance({ guidanceOf, seen }: Toolbox, names: readonly string[]): Told {
  const all = new Set(names.flatMap(guidanceOf).map((text) => `Guidance: ${text.replace(/\s+/g, ' ')}`))
  const lines = [...all].filter((line) => !seen.canRead(topics.guidance(line)))
  return { lines, topics: lines.map(topics.guidance) }
}

/** What the model needs in order to call these tools. One that is about to join its list brings its own schema. */
export function introduce(toolbox: Toolbox, tools: readonly ToolSchema[]): Told {
  const isDeferred = ({ name }: ToolSchema) => toolbox.deferred.has(name)
  const added = toolbox.addsTools ? tools.filter(isDeferred) : []
  const written = tools.filter((tool) => !added.includes(tool))
  const guidance = unreadGuidance(
    toolbox,
    tools.map(({ name }) => name),
  )
  return {
    lines: [
      ...(added.length > 0 ? [`Now in your tool list, to call directly: ${namesOf(added)}`] : []),
      ...(written.some(isDeferred) ? [`Run with ${CALL}:`] : []),
      ...written.map(manualOf),
      ...guidance.lines,
    ],
    topics: [...written.map(topicOf), ...guidance.topics],
  }
}

export function namesOf(tools: readonly ToolSchema[]): string {
  return tools.map(({ name }) => name).join(', ')
}
