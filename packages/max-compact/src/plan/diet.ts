import { rememberFor, rememberRecent, type Section, type ToolSchema } from '@dsh-lean/core/internal'
import { mapSchemas } from '../gateway/json-schema.ts'
import { digestOf } from '../session.ts'
import { KNOWN_SECTIONS, KNOWN_TOOLS, type KnownTool } from './known-texts.ts'

/** The digest of each text in a tool's schema, with the name of the parameter that it describes. */
function digestsOf({ description, parameters }: ToolSchema): string[] {
  const digests = [digestOf(description)]
  mapSchemas(parameters, (schema, key) => {
    if (typeof schema.description === 'string') digests.push(digestOf(`${key} ${schema.description}`))
    return schema
  })
  return digests
}

/** What we know of a tool, if we have read every text in it. */
export const knownAs: (tool: ToolSchema) => KnownTool | undefined = rememberFor((tool) => {
  const known = Object.hasOwn(KNOWN_TOOLS, tool.name) ? KNOWN_TOOLS[tool.name] : undefined
  return known && digestsOf(tool).every((digest) => known.digests.includes(digest)) ? known : undefined
})

/** The tool in our shorter words, with the same parameters. A tool that we do not know is returned as it is. */
export const shorten: (tool: ToolSchema) => ToolSchema = rememberFor((tool) => {
  const { description, parameters: texts = {} } = knownAs(tool) ?? {}
  if (description === undefined) return tool
  const parameters = mapSchemas(tool.parameters, ({ description: full, ...schema }, key = '') =>
    full !== undefined && texts[key] ? { ...schema, description: texts[key] } : schema,
  )
  return { name: tool.name, description, parameters }
})

const recentDigestOf = rememberRecent(64, digestOf)

/** Our shorter text for a section, if we have read this wording of it. */
export function shortSection({ name, text }: Section): string | undefined {
  const known = KNOWN_SECTIONS[name]
  return known && known.digest === recentDigestOf(text) ? known.text : undefined
}
