import { causeOf, isRecord, joinText, rememberFor, type Text, UserError } from '@dsh-lean/core/internal'
import type { ErrorObject, ValidateFunction } from 'ajv'
import { finishesWithin } from '../deadline.ts'
import { parametersOf, type Skill } from '../format/skill.ts'
import { messages } from '../locales/index.ts'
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

/** Rejects with file and line if `param_schema` is not a JSON Schema. */
export const validatorOf: (skill: Skill) => Promise<ValidateFunction> = rememberFor(async (skill: Skill) => {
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
    return ajv.compile(schema)
  } catch (error) {
    throw new UserError(`${skill.place(['param_schema'])}: `, messages.badSchema(causeOf(error)))
  }
})

/** The parameters with their defaults filled in. Rejects, saying what was expected, if they do not fit the schema. */
export async function checkParams(skill: Skill, given: Params): Promise<Params> {
  function refuse(faults: Text[]) {
    const list = joinText(faults.slice(0, MAX_FAULTS), '\n- ')
    return new UserError(messages.invalidParams(skill.name, list, today()))
  }
  if (Buffer.byteLength(JSON.stringify(given)) > MAX_BYTES) throw refuse([messages.paramsTooLarge])

  const validate = await validatorOf(skill)
  const params = structuredClone(given)
  if (!finishesWithin(VALIDATION_MS, () => validate(params))) throw refuse([messages.schemaTooSlow])
  const errors = validate.errors ?? []
  const withNul = Object.keys(params).filter((name) => [params[name]].flat().some(holdsNul))
  const faults = [...(await Promise.all(errors.map(describe))), ...withNul.map(messages.holdsNul)]
  if (faults.length > 0) throw refuse(faults)
  return params
}

const holdsNul = (value: unknown) => typeof value === 'string' && value.includes('\0')

async function describe(error: ErrorObject): Promise<Text> {
  const { instancePath, keyword, params, data, parentSchema } = error
  const at = (key?: unknown) =>
    [...instancePath.split('/').slice(1), ...(typeof key === 'string' ? [key] : [])].join('.') || 'params'
  const properties = isRecord(parentSchema?.properties) ? parentSchema.properties : {}
  if (keyword === 'required') {
    return messages.paramMissing(
      at(params.missingProperty),
      JSON.stringify(properties[String(params.missingProperty)]) ?? '',
    )
  }
  if (keyword === 'additionalProperties') {
    return messages.paramUnknown(at(params.additionalProperty), Object.keys(properties).join(', '))
  }
  const form = keyword === 'enum' ? JSON.stringify(params.allowedValues) : FORMS[String(params.format)]
  return messages.paramWrong(at(), JSON.stringify(data).slice(0, 120), await ruleOf(error), form ? `: ${form}` : '')
}

async function ruleOf(error: ErrorObject): Promise<Text> {
  const { default: translate } = await import('ajv-i18n/localize/zh/index.js')
  const translated = { ...error }
  ;(translate as unknown as typeof translate.default)([translated])
  return { en: error.message ?? '', zh: translated.message ?? '' }
}

/** What a user typed for a parameter: text, unless the schema asks for another type and the text is JSON. */
export function typedValue(skill: Skill, name: string, text: string): unknown {
  const schema = parametersOf(skill)?.[name]
  if (!isRecord(schema)) return text
  const takesText = schema.type ? [schema.type].flat().includes('string') : [schema.enum ?? text].flat().includes(text)
  if (takesText) return text
  try {
    const value: unknown = JSON.parse(text)
    return schema.type !== 'array' || Array.isArray(value) ? value : listOfOne(schema.items, text, value)
  } catch {
    return schema.type === 'array' ? [text] : text
  }
}

function listOfOne(items: unknown, text: string, parsed: unknown): unknown[] {
  return [isRecord(items) && items.type === 'string' ? text : parsed]
}
