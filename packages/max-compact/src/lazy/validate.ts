import { isRecord, type ToolSchema } from '@dsh-lean/core/internal'
import type { ErrorObject, ValidateFunction } from 'ajv'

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
  })
  try {
    return ajv.compile(schema)
  } catch {
    return null
  }
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const detail: unknown = params.allowedValues ?? params.additionalProperty
  return `${instancePath.slice(1) || 'arguments'} ${message}${detail === undefined ? '' : `: ${JSON.stringify(detail)}`}`
}
