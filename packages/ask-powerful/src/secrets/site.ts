// A label where it stands in a text, and the judging of a value that was read behind it.
import { judge, type Label, type Verdict } from './labels.ts'
import type { Literal } from './literals.ts'
import { anyOf, isAt, matchAt } from './patterns.ts'
import { isPasswordLike, isRandom } from './values.ts'

/** In `config` a bare word is a value, in `code` it is a variable, and `text` may hold either. */
export type Dialect = 'config' | 'code' | 'text'

export interface Site {
  text: string
  dialect: Dialect
  label: Label
  name: string
  /** Its line up to the name, or the end of that. */
  before: string
  /** The offset behind the name. */
  end: number
  /** It is inside a string or a comment. */
  isInProse: boolean
}

export type Judged = { literal: Literal; verdict: Verdict } | undefined

/** The offset behind `pattern`, if that follows the label. */
export function behind({ text, end }: Site, pattern: RegExp): number | undefined {
  return isAt(pattern, text, end) ? pattern.lastIndex : undefined
}

/** The label, for places where most values are not secrets. */
export const wary = (label: Label): Label =>
  label.takes === 'literal' ? { kind: label.kind, words: label.words, takes: 'password-like' } : label

/** The word that opens an `Authorization` header, and stays. */
export const SCHEME: RegExp = /(?:Bearer|Basic|Token|Bot|ApiKey|Api-Key|OAuth|SSWS|APPCODE|Key) /iy
export const BEHIND_SCHEME: Label = { kind: 'token', words: [], takes: 'password-like' }

export function judged(literal: Literal | undefined, label: Label): Judged {
  if (!literal) return undefined
  const skipped = matchAt(SCHEME, literal.value, 0)?.[0].length
  if (!skipped || literal.value.includes(' ', skipped)) return { literal, verdict: judge(literal.value, label) }
  const token = { ...literal, value: literal.value.slice(skipped), start: literal.start + skipped }
  return { literal: token, verdict: judge(token.value, BEHIND_SCHEME) }
}

const EXPRESSION = anyOf(
  // A call, an index, a generic type or a struct.
  /^[@$&*!:]{0,2}[A-Za-z_][\w:\\]*(?:(?:\??\.|->|!\.)[A-Za-z_$]\w*)*(?:!?\((?:$|.*[),]|[a-z_.$]+$)|\[(?:$|.*\])|<[A-Za-z]|\{$)/,
  // A member.
  /^[@$&*]?[A-Za-z_]+\d?(?:(?:\??\.|->|::)[A-Za-z_$]+\d?)+[!?]?$/,
  // A YAML alias or tag, a variable with a sigil, a bracket, a keyword, or the next option of a command.
  /^[*&!@$][A-Za-z_-]+(?: |$)/,
  /^[{[(<|>=]/,
  /^(?:new|await|typeof|function|lambda|not|if|get)(?: |$)/,
  /^--?[a-z]/,
)

/** Brackets and dots occur in passwords too. */
function isExpression(value: string, isData: boolean): boolean {
  if (!EXPRESSION.test(value) || isRandom(value, 24)) return false
  const goesOnBehindBracket = /[)\]>][a-z\d]/i.test(value)
  const isOddData = isData && /^[^{[(<|>]\S*[^)\]]$/.test(value) && /^[^a-z].*\d|\d\d/.test(value)
  return !goesOnBehindBracket && !isOddData
}

/** `isData` says that a bare word here is a value, and neither a variable nor a word of a sentence. */
export function judgedBare(
  site: Site,
  literal: Literal | undefined,
  isData: boolean,
  label: Label = site.label,
): Judged {
  if (!literal || literal.isQuoted) return judged(literal, label)
  const value = literal.value.slice(0, 200)
  const verdict = judge(value, label, isData)
  if (!verdict || isExpression(value, isData)) return { literal, verdict: undefined }
  const isSettled = isData || isPasswordLike(value) || isRandom(value, 12) || /^\d+$/.test(value)
  if (isSettled) return { literal, verdict }
  return { literal, verdict: site.dialect !== 'code' && /\d/.test(value) ? 'doubtful' : undefined }
}
