import { estimateTokens, type ToolSchema } from '@dsh-lean/core/internal'
import { firstSentence } from '../sentences.ts'
import { CALL, DISCOVER } from './gateway-schemas.ts'

/** What a query found, best first. */
export interface Found {
  /** Asked for by name: each gets its manual, whatever the size. */
  named: ToolSchema[]
  ranked: ToolSchema[]
  /** Good matches that the model has in its list. */
  listed?: string[]
}

export interface Reader {
  /** A tool's schema with the host's guidance for it. */
  manual(tool: ToolSchema): string
  hasManual(tool: ToolSchema): boolean
  canCall: boolean
}

const MAX_NAMED = 20
const MAX_MANUALS = 3
/** Estimated tokens. The best match always gets its manual, and the next ones while this lasts. */
const MANUAL_BUDGET = 240
const MAX_CANDIDATES = 28
/** Further down the list, a name must speak for itself. */
const DESCRIBED_CANDIDATES = 8
const GIST_TOKENS = 10

export function writeAnswer({ named, ranked, listed = [] }: Found, reader: Reader): string {
  const chosen = named.slice(0, MAX_NAMED)
  const known: string[] = []
  const manuals = new Map<ToolSchema, string>()
  let room = MANUAL_BUDGET
  for (const [place, tool] of (chosen.length > 0 ? chosen : ranked.slice(0, MAX_MANUALS)).entries()) {
    if (reader.hasManual(tool)) {
      known.push(tool.name)
      continue
    }
    const manual = reader.manual(tool)
    room -= estimateTokens(manual)
    if (room < 0 && place > 0 && chosen.length === 0) break
    manuals.set(tool, manual)
  }

  const others = [...new Set([...named, ...ranked])].filter((tool) => !manuals.has(tool) && !known.includes(tool.name))
  const candidates = others
    .slice(0, MAX_CANDIDATES)
    .map(({ name, description }, place) => (place < DESCRIBED_CANDIDATES ? `${name}: ${gistOf(description)}` : name))
  // Tools of one family share their guidance.
  const lines = new Set([...manuals.values()].flatMap((manual) => manual.split('\n')))
  return [
    ...(listed.length > 0 ? [`Already in your tool list: ${listed.join(', ')}`] : []),
    ...(manuals.size > 0 && reader.canCall ? [`Run with ${CALL}:`] : []),
    ...lines,
    ...(known.length > 0 ? [`Schema given earlier in this conversation: ${known.join(', ')}`] : []),
    ...(candidates.length > 0 ? [`More (${DISCOVER} a name for its schema):`, ...candidates] : []),
    ...(others.length > candidates.length ? ['Narrow the query to see others.'] : []),
  ].join('\n')
}

function gistOf(description: string): string {
  let gist = ''
  for (const [word] of firstSentence(description).matchAll(/\s*(?:\p{sc=Han}|[^\s\p{sc=Han}]+)/gu)) {
    if (estimateTokens(gist + word) > GIST_TOKENS) break
    gist += word
  }
  return gist
}
