// What `mc_call` stands for, and when a call of a deferred tool is held back.
import { isRecord, nearest, rememberFor, type ToolSchema } from '@dsh-lean/core/internal'
import type { ErrorObject, ValidateFunction } from 'ajv'
import { topics } from '../session.ts'
import { DISCOVER, shortName } from '../tool-names.ts'
import { mapSchemas } from './json-schema.ts'
import { hasManual, introduce, isListed, type Told, type Toolbox } from './manuals.ts'

export interface Call {
  name: string
  arguments: Record<string, unknown>
}

/** Text that is no JSON is returned as it is. */
function parsed(value: unknown): unknown {
  if (typeof value !== 'string') return value
  try {
    return JSON.parse(value.trim() || '{}')
  } catch {
    return value
  }
}

/** The real call in `mc_call`'s input, or what is wrong with that input. */
export function unwrap(input: unknown, tools: Toolbox['tools']): Call | { problem: string } {
  const wrapper = parsed(input)
  const { name, arguments: given, ...stray } = isRecord(wrapper) ? wrapper : {}
  if (typeof name !== 'string') return { problem: 'expected {"name":"<tool>","arguments":{…}}' }
  if (!tools.has(name)) return { problem: unknownTool(name, [...tools.keys()]) }
  if (Object.keys(stray).length > 0) {
    return { problem: `put ${Object.keys(stray).join(', ')} inside "arguments": {"name":"${name}","arguments":{…}}` }
  }
  // Models leave out empty arguments, and sometimes send them as JSON text.
  const real = parsed(given) ?? {}
  return isRecord(real) ? { name, arguments: real } : { problem: '"arguments" must be a JSON object' }
}

function unknownTool(name: string, names: string[]): string {
  const byShortName = Map.groupBy(names, shortName)
  const sameTool = nearest(shortName(name), byShortName.keys(), 3).flatMap((short) => byShortName.get(short) ?? [])
  const near = [...new Set([...nearest(name, names, 1), ...sameTool])].slice(0, 5)
  const hint = near.length > 0 ? ` Did you mean: ${near.join(', ')}?` : ''
  return `no tool "${name.slice(0, 200)}" is available to you.${hint} ${DISCOVER} searches by keyword.`
}

/** Wording that makes a tool's use depend on the user's word, or warns that it is final. A miss here is no bypass: approvals still apply. */
const ASKS_FOR_CONSENT = new RegExp(
  [
    String.raw`\b(only (when|if|after|once)|unless|until) (the |a )?(user|human)`,
    String.raw`\b(user|human)( has)? (explicitly|confirm|approve|agree|consent)`,
    String.raw`\b(requires?|needs?|without|get|obtain|ask for)( \S+){0,3} (confirmation|approval|consent)`,
    String.raw`\b(ask|check with|confirm with) the user`,
    String.raw`cannot be undone|irreversibl`,
    '用户(明确|确认|同意|授权)|征得|不可(撤销|恢复|逆)|无法(撤销|恢复)',
  ].join('|'),
  'i',
)

/**
 * Protects a model that calls a tool whose schema it has not seen: a call with wrong arguments, or of a tool with a rule
 * about consent, is answered with the manual. From then on the tool alone judges its calls, as on the stock host.
 */
export async function holdBack(toolbox: Toolbox, name: string, input: unknown): Promise<Told | undefined> {
  const { deferred, seen } = toolbox
  const tool = deferred.get(name)
  const refusal = topics.refusal(name, input)
  if (!tool || isListed(seen, name) || hasManual(seen, tool) || seen.wasTold(refusal)) return undefined

  const problem = await problemWith(tool, input)
  const needsConsent = ASKS_FOR_CONSENT.test([tool.description, ...toolbox.guidanceOf(name)].join('\n'))
  if (!problem && !needsConsent) return undefined
  const lead = problem
    ? `invalid arguments for ${name}: ${problem}`
    : `${name} was not run, because it has rules that you have not read. If they allow this call, make it again.`
  const told = introduce(toolbox, [tool])
  return { lines: [lead, ...told.lines], topics: [refusal, ...told.topics] }
}

const MAX_PROBLEMS = 8

async function problemWith(tool: ToolSchema, input: unknown): Promise<string | undefined> {
  const validate = await validatorOf(tool)
  if (!validate || validate(input)) return undefined
  return [...new Set(validate.errors?.map(describe))].slice(0, MAX_PROBLEMS).join('; ')
}

/** A schema that cannot be compiled is left to its tool. */
const validatorOf = rememberFor(async ({ parameters }: ToolSchema): Promise<ValidateFunction | undefined> => {
  const { Ajv2020 } = await import('ajv/dist/2020.js')
  // An instance keeps all that it compiles, so each schema has its own. Servers name many drafts; none is checked.
  const ajv = new Ajv2020({
    allErrors: true,
    strict: false,
    meta: false,
    validateSchema: false,
    validateFormats: false,
    ownProperties: true,
  })
  try {
    return ajv.compile(mapSchemas(parameters, shapeOnly))
  } catch {
    return undefined
  }
})

/** Names, types and choices are what a guess gets wrong. Servers read the finer keywords in their own ways. */
function shapeOnly(schema: Record<string, unknown>): Record<string, unknown> {
  const {
    type,
    properties,
    required,
    items,
    additionalProperties,
    oneOf,
    anyOf = oneOf,
    $ref,
    $defs,
    definitions,
  } = schema
  const hasDefault = (name: unknown) => {
    const property = isRecord(properties) && properties[String(name)]
    return isRecord(property) && 'default' in property
  }
  return {
    type,
    properties,
    anyOf,
    $ref,
    $defs,
    definitions,
    enum: type === 'array' ? undefined : schema.enum,
    required: Array.isArray(required) ? required.filter((name) => !hasDefault(name)) : undefined,
    items: Array.isArray(items) ? undefined : items,
    additionalProperties: schema.allOf || schema.patternProperties ? undefined : additionalProperties,
  }
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const detail: unknown = params.allowedValues ?? params.additionalProperty
  return `${instancePath.slice(1) || 'arguments'} ${message}${detail === undefined ? '' : `: ${JSON.stringify(detail)}`}`
}
