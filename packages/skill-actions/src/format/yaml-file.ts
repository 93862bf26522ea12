import { createRequire } from 'node:module'
import { explain } from '@dsh-lean/core'
import { causeOf, readText } from '@dsh-lean/core/internal'
import type * as Yaml from 'yaml'
import type { z } from 'zod'

const MAX_BYTES = 256 * 1024

export interface YamlFile<Value> {
  value: Value
  /** `path:line` of a key, or of the nearest key above it that the file has. */
  place: (keys: readonly PropertyKey[]) => string
}

/** Reads and checks a file. Throws every fault, a line each, as `path:line: cause`. */
export function readYaml<Value>(path: string, schema: z.ZodType<Value>): YamlFile<Value> {
  const text = inFile(path, () => readText(path, MAX_BYTES))
  const { document, lineAt } = parse(text)
  const [error] = document.errors
  if (error) {
    const hint = HINTS[error.code] ?? ''
    throw new Error(`${path}:${lineAt(error.pos[0])}: ${error.message}${hint}`)
  }

  // Parsed again on a fault, so that a thousand good manifests do not keep their syntax trees.
  const place = (keys: readonly PropertyKey[]) => `${path}:${lineOf(text, keys)}`
  const input: unknown = inFile(path, (): unknown => document.toJS()) ?? {}
  const result = schema.safeParse(input)
  if (result.success) return { value: result.data, place }
  const faults = result.error.issues.slice(0, MAX_FAULTS).flatMap((issue) => {
    const keys = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path
    return explain(schema, input, { issues: [issue] }).map((cause) => `${place(keys)}: ${cause}`)
  })
  throw new Error(faults.join('\n'))
}

const MAX_FAULTS = 10

const HINTS: Partial<Record<Yaml.ErrorCode, string>> = {
  BLOCK_AS_IMPLICIT_KEY: '; put a value that holds ": " in quotes',
  BAD_DQ_ESCAPE: '; put a value that holds a backslash in single quotes',
}

export function inFile<Result>(path: string, work: () => Result): Result {
  try {
    return work()
  } catch (error) {
    throw new Error(`${path}: ${causeOf(error)}`, { cause: error })
  }
}

/** Loaded on first use, to keep it out of the host's boot. */
const yaml = () => require('yaml') as typeof Yaml
const require = createRequire(import.meta.url)

function parse(text: string) {
  return {
    document: yaml().parseDocument(text, { prettyErrors: false, logLevel: 'error' }),
    lineAt: (offset: number) => text.slice(0, offset).split('\n').length,
  }
}

function lineOf(text: string, keys: readonly PropertyKey[]): number {
  const { isMap, isNode, isScalar, isSeq } = yaml()
  const { document, lineAt } = parse(text)
  let node: unknown = document.contents
  let offset = 0
  for (const key of keys) {
    const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined
    node = isSeq(node) ? node.items[Number(key)] : pair?.value
    const start = pair?.key ?? node
    if (isNode(start)) offset = start.range?.[0] ?? offset
  }
  return lineAt(offset)
}
