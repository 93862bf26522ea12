// Where a value begins and ends, in any syntax.
import { anyOf, matchAt } from './patterns.ts'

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
  let at = offset
  for (let depth = 0; depth < MAX_WRAPPERS; depth += 1) {
    const [opener, callee] = matchAt(OPENER, text, at) ?? []
    if (opener === undefined || (callee !== undefined && !WRAPPER.test(callee))) break
    at += opener.length
  }
  if (!matchAt(QUOTE_PREFIX, text, at)) return undefined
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
  const run = matchAt(BARE[setting], text, start)?.[0] ?? ''
  if (setting === 'connection' && /^\{.*[;\d].*\}$/.test(run)) {
    return { value: run.slice(1, -1), start: start + 1, end: start + run.length - 1, isQuoted: true }
  }
  let length = run.length
  // Punctuation at the end belongs to the code or the sentence, unless it closes a bracket of the value.
  const ending = setting === 'line' ? ',;' : `,;.:${/[([{]/.test(run) ? '' : ')]}'}`
  while (length > 0 && ending.includes(run.charAt(length - 1))) length -= 1
  return length === 0 ? undefined : { value: run.slice(0, length), start, end: start + length, isQuoted: false }
}

/** A reader of whether an offset is inside a string or a comment of its line. Offsets must come in order. */
export function trackProse(text: string): (offset: number) => boolean {
  let position = 0
  let open = ''
  return (offset) => {
    for (; position < offset; position += 1) {
      const char = text.charAt(position)
      if (char === '\n' || char === open) open = ''
      else if (char === '\\' && text[position + 1] !== '\n') position += 1
      else if (open !== '') continue
      else if (char === '"' || char === "'" || char === '`') open = char
      else if (text.startsWith('# ', position) || text.startsWith('//', position)) open = '\n'
    }
    return open !== ''
  }
}
