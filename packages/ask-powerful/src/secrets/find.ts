import { isUtf8 } from 'node:buffer'
import { findInCalls } from './calls.ts'
import { type Finding, overlapWith, withoutOverlaps } from './finding.ts'
import { findKeys } from './keys.ts'
import { findLabelled } from './labelled.ts'
import { findNearby } from './nearby.ts'
import { capturesOf } from './patterns.ts'
import { findPositional } from './positional.ts'
import { lintSecrets } from './secretlint.ts'
import type { Dialect } from './site.ts'
import { findUnlabelled, findTokens } from './tokens.ts'

const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|pyi?|go|java|kts?|scala|groovy|gradle|cs|vb|php|rb|rs|swift|dart|lua|exs?|pl|r|[ch](?:pp|c)?|mm?|ino|tf)$/i
const CONFIG = /(?:\.(?:ya?ml|properties|ini|toml|conf|cfg|cnf|config|service)|(?:^|\/)(?:dockerfile|\.env)[^/]*)$/i

/**
 * Chinese, escapes and the prefix that GitHub puts on a JWT all join the word behind them, which would hide a token
 * there from any rule that looks for the start of a word. Each is blanked with signs of the same length.
 */
const HIDES_TOKENS = /[\u2e80-\ud7ff\ufeff]+|\\[nrt]|%(?:20|22|3D)|ghs_\d{1,20}_/g

/** The secrets in `text`, and what may be secrets, in order. `path` tells code from config. */
export async function findSecrets(text: string, path = ''): Promise<Finding[]> {
  const dialect = CODE.test(path) ? 'code' : CONFIG.test(path) ? 'config' : 'text'
  const plain = await findPlain(text, dialect)
  return withoutOverlaps([...plain, ...(await findEncoded(text))])
}

/** Where two rules find the same stretch, the earlier one names its kind. */
async function findPlain(text: string, dialect: Dialect): Promise<Finding[]> {
  const spaced = text.replace(HIDES_TOKENS, (found) => '§'.repeat(found.length))
  const linted = await lintSecrets(spaced)
  const known = withoutOverlaps(
    [linted, findTokens(spaced), findKeys(text), findPositional(text), findInCalls(text)].flat(),
  )
  const { findings: labelled, cues } = findLabelled(text, dialect, known)
  const found = withoutOverlaps([...known, ...labelled])

  // A guess knows less about where a secret ends than any rule does.
  const taken = found.filter(({ isDoubtful }) => !isDoubtful)
  const isTaken = overlapWith(taken)
  const guesses = withoutOverlaps([...findNearby(text, cues, taken, dialect === 'code'), ...findUnlabelled(text)])
  return [...found, ...guesses.filter(({ start, end }) => !isTaken(start, end))]
}

const BASE64 = /(?<![\w+/.-])[A-Za-z\d+/]{24,}={0,2}/dg

/** The text that this is the base64 of, if it is. */
export function decoded(value: string): string | undefined {
  if (!/^[A-Za-z\d+/]{7,}={0,2}$/.test(value)) return undefined
  const bytes = Buffer.from(value, 'base64')
  if (!isUtf8(bytes)) return undefined
  const text = bytes.toString()
  return /[^\P{Cc}\s]/u.test(text) ? undefined : text
}

/** Base64 of a text that holds a secret, such as a service account's JSON. All such texts are searched as one. */
async function findEncoded(text: string): Promise<Finding[]> {
  let joined = ''
  const runs = [...capturesOf(text, BASE64)].flatMap(({ value, start, end }) => {
    const inner = decoded(value)
    if (inner === undefined) return []
    joined += `${inner}\n\n`
    return { start, end, innerEnd: joined.length }
  })
  if (joined === '') return []
  let index = 0
  return withoutOverlaps(await findPlain(joined, 'text')).flatMap(({ kind, start, isDoubtful }) => {
    while (start >= (runs[index]?.innerEnd ?? Infinity)) index += 1
    const run = runs[index]
    return run && !isDoubtful ? { kind, start: run.start, end: run.end } : []
  })
}
