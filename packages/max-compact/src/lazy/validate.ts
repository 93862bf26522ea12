import { isRecord, type ToolSchema } from '@dsh-lean/core/internal'
import type { ErrorObject, ValidateFunction } from 'ajv'
import { mapSchemas } from '../plan/json-schema.ts'

const MAX_PROBLEMS = 8
const validators = new WeakMap<ToolSchema, ValidateFunction | null>()

/** What is wrong with a call's arguments, if anything. A schema that cannot be compiled is left to its tool. */
export async function problemWith(tool: ToolSchema, input: unknown): Promise<string | undefined> {
  if (!isRecord(input)) return 'arguments must be a JSON object'
  if (!validators.has(tool)) validators.set(tool, await compile(tool.parameters))
  const validate = validators.get(tool)
  if (!validate || validate(input)) return undefined
  return [...new Set(validate.errors?.map(describe))].slice(0, MAX_PROBLEMS).join('; ')
}

async function compile(schema: ToolSchema['parameters']): Promise<ValidateFunction | null> {
  const { Ajv2020 } = await import('ajv/dist/2020.js')
  // An instance keeps all that it compiles, so each schema has its own. Servers name many drafts; none is checked.
  const ajv = new Ajv2020({
    allErrors: true,
    strict: false,
    meta: false,
    validateSchema: false,
    validateFormats: false,
    ownProperties: true,
    multipleOfPrecision: 6,
  })
  try {
    return ajv.compile(mapSchemas(schema, lenient))
  } catch {
    return null
  }
}

/** The stock host checks nothing, so what a server would likely take must pass. Forms of older drafts go unchecked. */
function lenient({ oneOf, ...schema }: Record<string, unknown>): Record<string, unknown> {
  const { properties, required, pattern } = schema
  const hasDefault = (name: unknown) => {
    const property = isRecord(properties) && properties[String(name)]
    return isRecord(property) && 'default' in property
  }
  return {
    anyOf: oneOf,
    ...schema,
    required: Array.isArray(required) ? required.filter((name) => !hasDefault(name)) : undefined,
    pattern: typeof pattern === 'string' && isRegExp(pattern) ? pattern : undefined,
    ...(Array.isArray(schema.items) && { items: undefined }),
    ...(typeof schema.exclusiveMinimum === 'boolean' && { exclusiveMinimum: undefined }),
    ...(typeof schema.exclusiveMaximum === 'boolean' && { exclusiveMaximum: undefined }),
  }
}

function isRegExp(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, 'u'))
  } catch {
    return false
  }
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const detail: unknown = params.allowedValues ?? params.additionalProperty
  return `${instancePath.slice(1) || 'arguments'} ${message}${detail === undefined ? '' : `: ${JSON.stringify(detail)}`}`
}
