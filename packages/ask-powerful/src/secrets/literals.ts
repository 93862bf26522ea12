// Where a value begins and ends, in any syntax.
import { anyOf, isAt, matchAt } from './patterns.ts'

export interface Literal {
  value: string
  start: number
  end: number
  isQuoted: boolean
}

const OPENER = /(?:new |&|\[\])?([\w.:]{1,60})\( ?|[[(]\s{0,40}|\{(?="[^"\n]{1,200}"\})/y
/** Calls that only wrap a literal: `[]byte("…")`, `new SecretStr('…')`, `String::from("…")`. */
const WRAPPER =
  /(?:Str|String|Bytes|Text|Chars|encode|decode)$|(?:^|[.:])(?:str|bytes?|Some|from|of|new|Secret|Ptr|TEXT|_T|F|atob|btoa|ref|useState)$/
const MAX_WRAPPERS = 3
/** One look that turns away most bare values. */
const MAY_BE_QUOTED = /new |[&{]|r#|[\w.:@]{0,60}[[(\\"'`“‘]/y
const QUOTE_PREFIX = /(?:[bBuUrRfL@N]|u8|r#)?(?=\\?["'`“‘])/y
const QUOTED = new RegExp(
  anyOf(
    /"""\s{0,40}([^"]{1,9000}?)\s{0,40}"""/,
    /'''\s{0,40}([^']{1,9000}?)\s{0,40}'''/,
    /\\"([^"\n]*?)\\"/,
    /"((?:[^"\\\n]|\\.){0,9000})(?:"|$)/,
    /'((?:[^'\\\n]|\\.|''(?=\w)){0,9000})(?:'|$)/,
    /`([^`\n]*)`|[“‘]([^“”‘’\n]*)[”’]/,
  ),
  'dmy',
)

export function quotedAt(text: string, offset: number): Literal | undefined {
  if (!isAt(MAY_BE_QUOTED, text, offset)) return undefined
  let at = offset
  for (let depth = 0; depth < MAX_WRAPPERS; depth += 1) {
    const opener = matchAt(OPENER, text, at)
    if (!opener || (opener[1] !== undefined && !WRAPPER.test(opener[1]))) break
    at += opener[0].length
  }
  if (!isAt(QUOTE_PREFIX, text, at)) return undefined
  const [start, end] = matchAt(QUOTED, text, QUOTE_PREFIX.lastIndex)?.indices?.findLast(Boolean) ?? []
  if (start === undefined || end === undefined) return undefined
  return { value: text.slice(start, end), start, end, isQuoted: true }
}

/** What ends a bare value depends on where it stands. */
const BARE = {
  query: /(?:[^\s"'`&#<>\\)]|[&#](?![\w.[\]-]{1,40}[=;]|[/\s"'`]|$)){1,9000}/y,
  encoded: /(?:(?!&quot;|%2[26])[^\s"'&]){1,9000}/y,
  default: /[^\s{}]+/y,
  connection: /\{[^{}\n]{1,200}\}(?=;|["']|$)|[^\s"'`;<\\]+/my,
  line: /(?:\S| (?![ #]|\/\/|; |\w+=)){1,9000}/y,
  word: /(?:(?![,;&] ?[\w.-]{1,40}[=:]|\\[nrt"]|<\/)[^\s"'`\u2000-\uffff]){1,9000}/y,
}

export type Setting = keyof typeof BARE

export function bareAt(text: string, start: number, setting: Setting): Literal | undefined {
  const pattern = BARE[setting]
  if (!isAt(pattern, text, start)) return undefined
  const run = text.slice(start, pattern.lastIndex)
  if (setting === 'connection' && /^\{.*[;\d].*\}$/.test(run)) {
    return { value: run.slice(1, -1), start: start + 1, end: start + run.length - 1, isQuoted: true }
  }
  let length = run.length
  // Punctuation at the end belongs to the code or the sentence, unless it closes a bracket of the value.
  const ending = setting === 'line' ? ',;' : /[([{]/.test(run) ? ',;.:' : ',;.:)]}'
  while (length > 0 && ending.includes(run.charAt(length - 1))) length -= 1
  return length === 0 ? undefined : { value: run.slice(0, length), start, end: start + length, isQuoted: false }
}

/** A reader of the last `most` characters of a line up to an offset. Offsets must come in order. */
export function trackLine(text: string, most: number): (offset: number) => string {
  const lineEnds = /[\n\r\u2028\u2029]|$/g
  let [lineStart, lineEnd] = [0, -1]
  return (offset) => {
    while (lineEnd < offset) {
      lineStart = lineEnd + 1
      lineEnd = matchAt(lineEnds, text, lineStart)?.index ?? text.length
    }
    return text.slice(Math.max(lineStart, offset - most), offset)
  }
}

/** A reader of whether an offset is inside a string or a comment of its line. Offsets must come in order. */
export function trackProse(text: string): (offset: number) => boolean {
  const signs = /[\n\\"'`]|#(?= )|\/(?=\/)/g
  const signFrom = (offset: number) => (isAt(signs, text, offset) ? signs.lastIndex - 1 : Infinity)
  let position = signFrom(0)
  let open = ''
  return (offset) => {
    for (; position < offset; position = signFrom(position + 1)) {
      const char = text.charAt(position)
      if (char === '\n' || char === open) open = ''
      else if (char === '\\') position += text[position + 1] === '\n' ? 0 : 1
      else if (open === '') open = char === '#' || char === '/' ? '\n' : char
    }
    return open !== ''
  }
}
