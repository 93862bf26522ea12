import type { ByTokenKind } from '@dsh-lean/core/internal'
import { cacheBreaks, countTokens, type ModelRequest, rendered } from '@dsh-lean/testkit'

export interface Bill extends ByTokenKind {
  requests: number
  /** Steps that the recording did not have: the searches for deferred tools. */
  searches: number
  cacheBreaks: number
}

const emptyBill = (): Bill => ({ hit: 0, miss: 0, output: 0, requests: 0, searches: 0, cacheBreaks: 0 })

export function sumOf(bills: readonly Bill[]): Bill {
  const sum = emptyBill()
  for (const bill of bills) for (const key of Object.keys(sum) as (keyof Bill)[]) sum[key] += bill[key]
  return sum
}

const CLOCK = 'Time sampled while preparing'

/** Counts one conversation, which starts with a cold cache. */
export class Meter {
  readonly #asRecorded: (text: string) => string
  #previous: ModelRequest | undefined
  #stored = { parts: 0, tokens: 0 }

  /** `asRecorded` takes out of a text what differs from one host to the next, such as its folder and its port. */
  constructor(asRecorded: (text: string) => string) {
    this.#asRecorded = asRecorded
  }

  /** The bill for one request and the text of its reply. */
  charge(request: ModelRequest, reply: string): Bill {
    // The host tells the time every ten minutes, and so more often to a slower arm. Only the first telling counts.
    const clock = request.messages.findIndex(({ text }) => text.startsWith(CLOCK))
    const messages = request.messages.filter(({ text }, index) => index <= clock || !text.startsWith(CLOCK))
    const [counted, previous] = [{ ...request, messages }, this.#previous]
    const breaks = previous ? cacheBreaks([previous, counted]) : 0
    const { parts: from, tokens: hit } = breaks > 0 ? { parts: 0, tokens: 0 } : this.#stored
    const parts = rendered(counted)
    const miss = parts.slice(from).reduce((sum, part) => sum + this.#tokens(part), 0)
    this.#previous = counted
    this.#stored = { parts: parts.length, tokens: hit + miss }
    return { hit, miss, output: this.#tokens(reply), requests: 1, searches: 0, cacheBreaks: breaks }
  }

  #tokens(text: string): number {
    return countTokens(text.startsWith(CLOCK) ? text.replace(/\d/g, '0') : this.#asRecorded(text))
  }
}
