import type { ModelRequest } from '../request.ts'

interface Answer {
  text: string
  calls: { id: string; name: string; json: string }[]
  usage: { hit: number; miss: number }
}

/** One of the HTTP APIs that a host may speak to its model. */
export interface WireFormat {
  parse(raw: string): ModelRequest
  /** The server-sent events that carry `answer`. */
  stream(answer: Answer): string
}
