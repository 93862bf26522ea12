import { z } from 'zod'
import { causeOf, UserError } from '../errors.ts'
import { isRecord } from '../record.ts'
import type { Text } from '../report.ts'
import { loadYaml } from '../yaml.ts'

type Scalar = string | number | boolean

/** One config key in the form. A `list` has an item a line, and `yaml` is for anything more nested. */
export interface Field {
  /** Dotted, such as `lazy.mode`. */
  key: string
  label: Text
  kind: 'switch' | 'choice' | 'number' | 'text' | 'list' | 'yaml'
  /** The values of a `choice`. `null` leaves the key unset. */
  choices?: (Scalar | null)[]
  value: Scalar | null
}

type Node = z.core.JSONSchema.JSONSchema

/** The form for a config schema, filled in with `config`. */
export function fieldsOf(schema: z.ZodType, config: unknown, labels: Record<string, Text>): Field[] {
  function walk(node: Node, value: unknown, path: string[], isRequired: boolean): Field[] {
    const key = path.join('.')
    if (!node.properties) return [{ key, label: labels[key] ?? key, ...controlFor(node, value, isRequired) }]
    return Object.entries(node.properties).flatMap(([name, child]) => {
      const inner = isRecord(value) ? value[name] : undefined
      return walk(child as Node, inner, [...path, name], node.required?.includes(name) ?? false)
    })
  }
  return walk(z.toJSONSchema(schema, { unrepresentable: 'any' }), config, [], true)
}

function controlFor(node: Node, value: unknown, isRequired: boolean): Pick<Field, 'kind' | 'choices' | 'value'> {
  const scalar = (value ?? null) as Scalar | null
  if (node.type === 'boolean' && isRequired) return { kind: 'switch', value: scalar }
  const choices = choicesOf(node)
  if (choices) return { kind: 'choice', choices: isRequired ? choices : [null, ...choices], value: scalar }
  if (node.type === 'number' || node.type === 'integer') return { kind: 'number', value: scalar }
  if (node.type === 'string') return { kind: 'text', value: scalar }
  const items = node.items as Node | undefined
  const holdsText = !items?.oneOf && (items?.type ?? 'string') === 'string'
  if (Array.isArray(value) && holdsText) return { kind: 'list', value: value.join('\n') }
  return { kind: 'yaml', value: value === undefined ? '' : loadYaml().stringify(value).trimEnd() }
}

function choicesOf(node: Node): Scalar[] | undefined {
  if (node.type === 'boolean') return [false, true]
  const branches = node.anyOf?.map(choicesOf)
  return branches?.every((branch) => branch !== undefined) ? branches.flat() : (node.enum as Scalar[] | undefined)
}

/** What the user entered in a field, as a config value. `undefined` leaves the key unset. */
export function configValue({ key, kind }: Field, entered: Field['value']): unknown {
  if (entered === null) return undefined
  const text = String(entered)
  if (kind === 'number') return text.trim() === '' ? undefined : Number(text)
  if (kind === 'list') return text.split('\n').flatMap((line) => line.trim() || [])
  if (kind !== 'yaml') return entered
  try {
    return (loadYaml().parse(text) as unknown) ?? undefined
  } catch (error) {
    throw new UserError(`${key}: ${causeOf(error)}`)
  }
}

/** A copy of `config` with the value at a dotted key replaced, or removed if it is `undefined`. */
export function withValue(config: unknown, key: string, value: unknown): Record<string, unknown> {
  const [first = '', ...rest] = key.split('.')
  const { [first]: old, ...others } = isRecord(config) ? config : {}
  const inner = rest.length > 0 ? withValue(old, rest.join('.'), value) : value
  return inner === undefined ? others : { ...others, [first]: inner }
}
