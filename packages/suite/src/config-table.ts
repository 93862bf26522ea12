import { parse } from 'yaml'
import { z } from 'zod'

/** Defaults by dotted key. A key that has none holds `undefined`. */
type Defaults = Record<string, unknown>

const TABLE = /^## Config\n(?:(?!## ).*\n)*?\| *Key *\| *Default *\| *Meaning *\|\n.*\n((?:\|.*\n)+)/m
const ROW = /^\| *`([^`]+)` *\| *(?:`([^`]+)`|none) *\| *[^ |]/

/** What the table under a README's `## Config` says. A default is YAML in backticks, or the word none. */
export function documentedDefaults(readme: string): Defaults {
  const rows = TABLE.exec(readme)?.[1]?.trimEnd().split('\n')
  if (!rows) throw new Error('expected a table | Key | Default | Meaning | under "## Config"')
  const defaults: Defaults = {}
  for (const row of rows) {
    const [, key, value] = ROW.exec(row) ?? []
    if (key === undefined) throw new Error(`expected | \`key\` | \`default\` or none | meaning |, not ${row}`)
    if (key in defaults) throw new Error(`${key} has two rows`)
    defaults[key] = value === undefined ? undefined : parse(value)
  }
  return defaults
}

/** What `schema` gives an empty config. A key that is left unset may name its default with `.meta({ default })`. */
export function schemaDefaults(schema: z.ZodType): Defaults {
  return Object.fromEntries(leavesOf(z.toJSONSchema(schema, { unrepresentable: 'any' }), schema.parse({}), []))
}

function leavesOf(node: z.core.JSONSchema._JSONSchema, value: unknown, path: string[]): [string, unknown][] {
  const { properties, default: declared } = typeof node === 'object' ? node : ({} as z.core.JSONSchema.JSONSchema)
  if (!properties) return [[path.join('.'), value ?? declared]]
  return Object.entries(properties).flatMap(([key, child]) =>
    leavesOf(child, (value as Defaults | undefined)?.[key], [...path, key]),
  )
}
