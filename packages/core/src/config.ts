import { inspect } from 'node:util'
import { z } from 'zod'
import { nearest } from './nearest.ts'

/** What a plugin exports as `Config`. The host validates the row's config through `~standard`. */
export interface PluginConfig<Schema extends z.ZodType> {
  readonly schema: Schema
  readonly '~standard': {
    readonly version: 1
    readonly vendor: string
    readonly validate: (input: unknown) => { value: z.output<Schema> } | { issues: { message: string }[] }
  }
}

/** The value that `apply` receives for a `Config`. */
export type ConfigOf<Config extends { schema: z.ZodType }> = z.output<Config['schema']>

/** Wraps a schema so that a missing config means defaults, and a bad one names plugin, key, value and what is allowed. */
export function defineConfig<Schema extends z.ZodType>(plugin: string, schema: Schema): PluginConfig<Schema> {
  const validate: PluginConfig<Schema>['~standard']['validate'] = (input) => {
    const result = schema.safeParse(input ?? {})
    if (result.success) return { value: result.data }
    return { issues: explain(schema, input, result.error).map((line) => ({ message: `${plugin}: ${line}` })) }
  }
  return { schema, '~standard': { version: 1, vendor: 'dsh-lean', validate } }
}

/** One of `values`, in any letter case and with any spaces around it. */
export function choice<const Values extends readonly [string, ...string[]]>(values: Values): z.ZodType<Values[number]> {
  return z.preprocess((input) => (typeof input === 'string' ? input.trim().toLowerCase() : input), z.enum(values))
}

/** One readable line for each thing that `schema` found wrong with `input`. */
export function explain(schema: z.ZodType, input: unknown, error: Pick<z.ZodError, 'issues'>): string[] {
  return error.issues.flatMap((issue) => {
    if (issue.code !== 'unrecognized_keys') {
      const given = issue.path.reduce(childOf, input)
      const found = given === undefined ? 'is missing' : `is ${show(given).slice(0, MAX_SHOWN)}`
      return `${issue.path.join('.') || 'the value'} ${found}; ${issue.message.replace(/^Invalid \w+: /, '')}`
    }
    const allowed = keysAt(schema, issue.path)
    return issue.keys.map((key) => {
      const [guess] = nearest(key, allowed)
      const hint = guess === undefined ? '' : ` Did you mean "${guess}"?`
      return `unknown key "${[...issue.path, key].join('.')}".${hint} Allowed: ${allowed.join(', ')}`
    })
  })
}

const MAX_SHOWN = 120

// YAML also yields values that JSON cannot show, such as `.inf` and an alias of itself.
function show(value: unknown): string {
  return typeof value === 'string' ? JSON.stringify(value) : inspect(value, { breakLength: Infinity, compact: true })
}

function childOf(parent: unknown, key: PropertyKey): unknown {
  return typeof parent === 'object' && parent !== null ? Reflect.get(parent, key) : undefined
}

function keysAt(schema: z.ZodType, path: readonly PropertyKey[]): string[] {
  const root: unknown = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })
  const nodes = path.reduce(
    (parents, key) =>
      parents.flatMap((parent) =>
        branchesOf(
          childOf(childOf(parent, 'properties'), key) ??
            childOf(parent, 'items') ??
            childOf(parent, 'additionalProperties'),
        ),
      ),
    branchesOf(root),
  )
  return [...new Set(nodes.flatMap((node) => Object.keys(childOf(node, 'properties') ?? {})))]
}

/** A nullable or a union is several schemas in one place. */
function branchesOf(node: unknown): unknown[] {
  const branches = childOf(node, 'anyOf') ?? childOf(node, 'oneOf')
  return Array.isArray(branches) ? branches.flatMap(branchesOf) : [node]
}
