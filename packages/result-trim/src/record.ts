// What the log keeps about a trim. It is a field of the result's text block, which the host stores and never sends to
// a model: a plugin cannot write to a result's `meta`, and the host refuses event types that it does not know.

/** Lines that a result left out, because an earlier result shows them. */
export interface Reference {
  /** The call id of that earlier result. */
  source: string
  /** What the model knows it by, such as `read #12`. */
  name: string
  /** Where the lines start among its own, from 0. */
  at: number
  /** The lines, without numbers. */
  text: string
  /** The number that the earlier result, if it is a read, gives the first of them. */
  number?: number
}

export interface TrimRecord {
  version: 1
  tool: string
  savedTokens: number
  /** The characters of the text as it was sent, and as it would have been. */
  length: number
  fullLength: number
  references: Reference[]
  /** The absolute path of the file that a `read` shows. Its original lines are in the result's `meta`. */
  file?: string
  /** The text that any other tool returned. */
  original?: string
}

export interface ResultBlock {
  type: string
  text?: string
  leanTrim?: TrimRecord
}

export function recordOf({ leanTrim }: ResultBlock): TrimRecord | undefined {
  return leanTrim?.version === 1 ? leanTrim : undefined
}
