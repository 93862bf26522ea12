// Finds secrets among the arguments of calls: `login("ada", "…")`, `auth=("ada", "…")`, `jwt.sign(claims, "…")`.
import type { Finding } from './finding.ts'
import { anyOf, capturesOf } from './patterns.ts'
import { isLiteral, isPasswordLike, isRandom } from './values.ts'

const TAKES_USER =
  /auth|log[io]n|sign_?in|credential|connect|bind|sequelize|pdo|mysqli|datasource|wifi\.begin|client|redis/i
const TAKES_KEY =
  /sign|verify|jwt\.[a-z]{4,6}|hmac|crypt|cipher|fernet|keyspec|store\.load|hashpw|passw|cookie(?:parser|store)|wallet/
const ENDS_IN_PASSWORD = /(?:log[io]n|credentials?|connection|^auth|^pdo)\($|^auth ?=|^wifi/i
const CALLEE = new RegExp(
  anyOf(TAKES_USER, TAKES_KEY).source + /\w{0,24}(?:\.\w{1,12})?["']?(?: ?[=:] ?[([]|\()/.source,
  'gi',
)
const MAX_ARGUMENT_CHARS = 400

/** A string among a call's arguments that has no name of its own. */
interface Argument {
  value: string
  start: number
  isFirst: boolean
  isLast: boolean
  /** The argument before it, if that is a string too. */
  previous?: string
}

export function findInCalls(text: string): Finding[] {
  const calls = [...text.matchAll(CALLEE)]
  return calls.flatMap(({ 0: callee, index: at }, index) => {
    const from = at + callee.length
    const to = Math.min(from + MAX_ARGUMENT_CHARS, calls[index + 1]?.index ?? Infinity)
    const takesUser = TAKES_USER.test(callee)
    return stringsOf(text.slice(from, to))
      .filter(
        (one) => /^[!-~]+$/.test(one.value) && (takesUser ? isPassword : isKey)(one, callee) && isLiteral(one.value),
      )
      .map(({ value, start }) => ({
        kind: takesUser ? 'password' : 'secret',
        start: from + start,
        end: from + start + value.length,
      }))
  })
}

const PIECE = /"[^"\n]{0,300}"|'[^'\n]{0,300}'|[()[\];]|\n\n/dg

function stringsOf(args: string): Argument[] {
  const strings: Argument[] = []
  let depth = 0
  let last: { value: string; end: number } | undefined
  for (const { value: piece, start, end } of capturesOf(args, PIECE)) {
    if (!/^["']/.test(piece)) {
      depth += '(['.includes(piece) ? 1 : ')]'.includes(piece) ? -1 : -Infinity
      if (depth < 0) break
      continue
    }
    const value = piece.slice(1, -1)
    const previous = last && args.slice(last.end, start).trim() === ',' ? last.value : undefined
    const lead = args.slice(0, start).trimEnd()
    const isNamed = /[=:>[]/.test(lead.slice(-1)) || args[end] === ':'
    const isLast = /^\s*\)/.test(args.slice(end))
    if (!isNamed) strings.push({ value, start: start + 1, isFirst: /^b?$/.test(lead), isLast, previous })
    last = { value, end }
  }
  return strings
}

/** A table, a route or an address. An address's password is found by its own rule. */
const isPlace = (value: string) => /^(?=.*[_.:/])[a-z\d_.:/-]+$(?<!\d{3})|^\d{4}_|^\w+[:/].*@/.test(value)

function isPassword({ value, isFirst, isLast, previous }: Argument, callee: string): boolean {
  const followsUser = /^(?:root|admin|sa|postgres|[\w.]+@[\w.]+)$/.test(previous ?? '')
  if (followsUser && /connect|sequelize|mysqli|auth|login/i.test(callee)) return true
  if (isPlace(value)) return false
  if (isRandom(value, 16)) return true
  if (previous === undefined) return !isFirst && isPasswordLike(value)
  if (isLast && ENDS_IN_PASSWORD.test(callee)) return !/^[a-z]+(?:[A-Z][a-z]+)+$/.test(value)
  return isPasswordLike(value) || /^\d{6,}$/.test(value)
}

function isKey({ value, isFirst, previous }: Argument, callee: string): boolean {
  if (/^jwt\./i.test(callee) ? !isFirst : /^hmac\(/i.test(callee) && previous !== undefined) return true
  if (/^(?:sign|verify|hmac)/i.test(callee) && /^[\w-]*secret[\w-]*$/i.test(value)) return true
  return !isPlace(value) && (isPasswordLike(value) || isRandom(value, 16))
}
