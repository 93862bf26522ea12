import { inspect } from 'node:util'
import { z } from 'zod'
import { messages } from './locales/index.ts'
import { didYouMean } from './nearest.ts'
import { inLocale, type Text } from './report.ts'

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
  return describeFaults(schema, input, error).map((fault) => inLocale(fault, 'en'))
}

/** As `explain`, in both languages. A refinement gives its own message in `params.text`. */
export function describeFaults(schema: z.ZodType, input: unknown, error: Pick<z.ZodError, 'issues'>): Text[] {
  return error.issues.flatMap((issue) => {
    if (issue.code !== 'unrecognized_keys') {
      const given = issue.path.reduce(childOf, input)
      const [key, expected] = [issue.path.join('.') || messages.theValue, expectation(issue, given)]
      if (given === undefined) return messages.valueMissing(key, expected)
      return messages.valueWrong(key, show(given).slice(0, MAX_SHOWN), expected)
    }
    const allowed = keysAt(schema, issue.path)
    return issue.keys.map((key) =>
      messages.unknownKey([...issue.path, key].join('.'), didYouMean(key, allowed), allowed.join(', ')),
    )
  })
}

function expectation(issue: z.core.$ZodIssue, input: unknown): Text {
  const en = issue.message.replace(/^Invalid \w+: /, '')
  if (issue.code === 'custom') return (issue.params?.text as Text | undefined) ?? en
  const zh = z.locales.zhCN().localeError({ ...issue, input } as z.core.$ZodRawIssue)
  return typeof zh === 'string' ? { en, zh } : en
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
