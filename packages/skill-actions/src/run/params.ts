import { causeOf, isRecord, UserError } from '@dsh-lean/core/internal'
import type { ErrorObject, ValidateFunction } from 'ajv'
import { finishesWithin } from '../deadline.ts'
import type { Action } from '../format/manifest.ts'
import { parametersOf, type Skill } from '../format/skill.ts'
import { today } from '../today.ts'

export type Params = Record<string, unknown>

const MAX_BYTES = 64 * 1024
const MAX_FAULTS = 8
const VALIDATION_MS = 1000

const FORMS: Record<string, string> = {
  date: 'YYYY-MM-DD',
  'date-time': 'YYYY-MM-DDThh:mm:ssZ',
  time: 'hh:mm:ssZ',
}

const validators = new WeakMap<Skill, ValidateFunction>()

/** Rejects with file and line if `param_schema` is not a JSON Schema. */
export async function validatorOf(skill: Skill): Promise<ValidateFunction> {
  const known = validators.get(skill)
  if (known) return known
  const [{ Ajv2020 }, formats] = await Promise.all([import('ajv/dist/2020.js'), import('ajv-formats')])
  const { $schema: _draft, $async: _async, ...schema } = skill.param_schema ?? {}
  // Compiling checks each keyword already, and a check against the meta-schema would take 30 ms.
  const ajv = new Ajv2020({
    allErrors: true,
    useDefaults: true,
    verbose: true,
    logger: false,
    meta: false,
    validateSchema: false,
    ownProperties: true,
  })
  formats.default.default(ajv)
  try {
    const validate = ajv.compile(schema)
    validators.set(skill, validate)
    return validate
  } catch (error) {
    throw new UserError(`${skill.place(['param_schema'])}: param_schema: ${causeOf(error)}`)
  }
}

/** The parameters with their defaults filled in. Rejects, saying what was expected, if they do not fit the schema. */
export async function checkParams(skill: Skill, given: Params): Promise<Params> {
  const refuse = (faults: string[]) =>
    new UserError(
      `Invalid parameters for ${skill.name}; no script was run.\n${faults.join('\n')}\nToday is ${today()}.`,
    )
  if (Buffer.byteLength(JSON.stringify(given)) > MAX_BYTES) throw refuse(['- they are over the limit of 64 KiB'])

  const validate = await validatorOf(skill)
  const params = structuredClone(given)
  if (!finishesWithin(VALIDATION_MS, () => validate(params))) throw refuse(['- a pattern in param_schema is too slow'])
  const withNul = Object.keys(params).filter((name) => toArgument(params[name]).includes('\0'))
  const faults = [...(validate.errors ?? []).map(describe), ...withNul.map((name) => `- ${name} holds a NUL character`)]
  if (faults.length > 0) throw refuse(faults.slice(0, MAX_FAULTS))
  return params
}

function describe({ instancePath, keyword, params, message, data, parentSchema }: ErrorObject): string {
  const at = (key?: unknown) =>
    [...instancePath.split('/').slice(1), ...(typeof key === 'string' ? [key] : [])].join('.') || 'params'
  const properties = isRecord(parentSchema?.properties) ? parentSchema.properties : {}
  if (keyword === 'required') {
    const expected = properties[String(params.missingProperty)]
    return `- ${at(params.missingProperty)} is missing${expected ? `; expected ${JSON.stringify(expected)}` : ''}`
  }
  if (keyword === 'additionalProperties') {
    return `- ${at(params.additionalProperty)} is unknown; expected only ${Object.keys(properties).join(', ')}`
  }
  const form = keyword === 'enum' ? JSON.stringify(params.allowedValues) : FORMS[String(params.format)]
  return `- ${at()} is ${JSON.stringify(data).slice(0, 120)}; it ${message}${form ? `: ${form}` : ''}`
}

export function argumentsOf(action: Action, params: Params): string[] {
  return action.inputs.map((name) => toArgument(Object.hasOwn(params, name) ? params[name] : undefined))
}

function toArgument(value: unknown): string {
  if (value === undefined || value === null) return ''
  return typeof value === 'string' ? value : JSON.stringify(value)
}

/** What a user typed for a parameter: text, unless the schema asks for another type and the text is JSON. */
export function typedValue(skill: Skill, name: string, text: string): unknown {
  const schema = parametersOf(skill)?.[name]
  if (!isRecord(schema)) return text
  const takesText = schema.type ? [schema.type].flat().includes('string') : [schema.enum ?? text].flat().includes(text)
  if (takesText) return text
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}
