import { isRecord } from '@dsh-lean/core/internal'

type Schema = Record<string, unknown>

const BY_NAME = new Set(['properties', 'patternProperties', '$defs', 'definitions'])
const NESTED = new Set(['items', 'prefixItems', 'additionalProperties', 'anyOf', 'oneOf', 'allOf'])

/**
 * A copy of a JSON Schema with `change` applied to it and to each schema inside; `key` is the property that one describes.
 * Data is left alone: a parameter called `description`, or a default that holds one, is not a keyword.
 */
export function mapSchemas(schema: Schema, change: (schema: Schema, key?: string) => Schema, key?: string): Schema {
  const visit = (value: unknown, name?: string): unknown => {
    if (Array.isArray(value)) return value.map((item) => visit(item, name))
    return isRecord(value) ? mapSchemas(value, change, name) : value
  }
  const entries = Object.entries(change(schema, key)).map(([keyword, value]): [string, unknown] => {
    if (BY_NAME.has(keyword) && isRecord(value)) {
      return [keyword, Object.fromEntries(Object.entries(value).map(([name, child]) => [name, visit(child, name)]))]
    }
    return [keyword, NESTED.has(keyword) ? visit(value, key) : value]
  })
  return Object.fromEntries(entries)
}
