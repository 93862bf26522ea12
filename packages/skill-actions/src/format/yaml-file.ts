import {
  describeFaults,
  joinText,
  loadYaml,
  readText,
  type Text,
  textOfError,
  UserError,
} from '@dsh-lean/core/internal'
import type * as Yaml from 'yaml'
import type { z } from 'zod'
import { messages } from '../locales/index.ts'

const MAX_BYTES = 256 * 1024
const MAX_FAULTS = 10

type Keys = readonly PropertyKey[]

export interface YamlFile {
  /** The file's content, not yet checked. */
  data: unknown
  /** `path:line` of a key, or of the nearest key above it that the file has. */
  place: (keys: Keys) => string
  /** The scalar at a key, with how it was written. */
  scalarAt: (keys: Keys) => Yaml.Scalar | undefined
}

const HINTS: Partial<Record<Yaml.ErrorCode, Text>> = {
  BLOCK_AS_IMPLICIT_KEY: messages.quoteColon,
  BAD_DQ_ESCAPE: messages.quoteBackslash,
}

/** Throws `path:line: cause` if the file is not YAML. */
export function readYaml(path: string): YamlFile {
  const text = at(path, () => readText(path, MAX_BYTES))
  const document = parse(text)
  const [error] = document.errors
  if (error) {
    throw new UserError(
      `${path}:${lineAt(text, error.pos[0])}: `,
      messages.notYaml(error.message, HINTS[error.code] ?? ''),
    )
  }
  return {
    data: at(path, (): unknown => document.toJS()) ?? {},
    place: placeIn(path, text),
    scalarAt(keys) {
      const node = document.getIn(keys, true)
      return loadYaml().isScalar(node) ? node : undefined
    },
  }
}

/** The file's content as `schema` reads it. Throws every fault, a line each, as `path:line: cause`. */
export function checked<Value>({ data, place }: YamlFile, schema: z.ZodType<Value>): Value {
  const result = schema.safeParse(data)
  if (result.success) return result.data
  const faults = result.error.issues.slice(0, MAX_FAULTS).flatMap((issue) => {
    const keys = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path
    return describeFaults(schema, data, { issues: [issue] }).map((cause) => joinText([place(keys), cause], ': '))
  })
  throw new UserError(joinText(faults, '\n'))
}

/** Runs `work`, and puts `place` before the message of its error. */
export function at<Result>(place: string | (() => string), work: () => Result): Result {
  try {
    return work()
  } catch (error) {
    throw new UserError(`${typeof place === 'string' ? place : place()}: `, textOfError(error))
  }
}

const parse = (text: string) => loadYaml().parseDocument(text, { prettyErrors: false, logLevel: 'error' })
const lineAt = (text: string, offset: number) => text.slice(0, offset).split('\n').length

/** Parses the text again when asked, so that a thousand good manifests do not keep their syntax trees. */
function placeIn(path: string, text: string): YamlFile['place'] {
  return (keys) => {
    const { isMap, isNode, isScalar, isSeq } = loadYaml()
    let node: unknown = parse(text).contents
    let offset = 0
    for (const key of keys) {
      const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined
      node = isSeq(node) ? node.items[Number(key)] : pair?.value
      const start = pair?.key ?? node
      if (isNode(start)) offset = start.range?.[0] ?? offset
    }
    return `${path}:${lineAt(text, offset)}`
  }
}
