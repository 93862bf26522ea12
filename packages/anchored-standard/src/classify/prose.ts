import { withoutFences } from '@dsh-lean/core/internal'

const HEAD_CHARS = 5000
const TAIL_CHARS = 1500

/** What is asked stands before or after a long paste, so the middle is not read. */
export function excerpt(message: string): string {
  const kept =
    message.length > HEAD_CHARS + TAIL_CHARS
      ? `${message.slice(0, HEAD_CHARS)}\n${message.slice(-TAIL_CHARS)}`
      : message
  return kept
    .normalize('NFKC')
    .replace(/\r\n?/g, '\n')
    .replace(/[‘’]/g, "'")
    .replace(/[\uFEFF\u200B]/g, '')
}

const COMMENTS = /<!--[^]*?(?:-->|$)/g
const CHECKBOX = /^\s*[-*] \[[ xX]\]/
const CODE_LINE = /^\s*(?:\/\/|\/\*|\$ |at \S+[ (:]\S*\d)|[{}]\s*$|\);\s*$/
/** A sentence may end in code: "Add a route for /users/{id}". A declaration begins with a keyword. */
const BEGINS_AS_PROSE =
  /^(?:\p{Script=Han}|(?!(?:export|import|public|private|protected|static|async|class|pub|return|throw) )[a-z']+ [a-z']+:? [a-z])/iu
const QUOTED = /`[^`]*`|"[^"]{1,40}"|“[^“”]{1,40}”|「[^「」]{1,40}」|(?<!\w)'[^']{1,30}'(?!\w)/g
const TOKEN = /[\w@~./\\-]+(?:\(\))?/g
/** Paths, file names, flags, calls and snake_case. */
const NAME = /\w[._\\]\w|\/.*\/|^[./~@]+\w|^--\w|\(\)$/

/** The lines that a person wrote, with `…` for each name, path, quotation and piece of code. */
export function proseLines(text: string): string[] {
  return withoutFences(text)
    .replace(COMMENTS, '\n')
    .split('\n')
    .filter((line) => !CHECKBOX.test(line) && (!CODE_LINE.test(line) || BEGINS_AS_PROSE.test(line)))
    .map((line) =>
      line
        .replace(/https?:\/\/[!-~]+/g, '…')
        .replace(QUOTED, '…')
        .replace(TOKEN, (token) => (NAME.test(token) ? `…${token.endsWith('.') ? '.' : ''}` : token))
        .replace(/[*_]+/g, '')
        .replace(/\s+/g, ' ')
        .replace(/^(?:[^\p{L}\d[【…]|\d+[.)、])+/u, ''),
    )
    .filter(Boolean)
}

export function sentencesOf(line: string): string[] {
  return line.split(/[.!?](?: |$)|[。]|(?<=\p{Script=Han})[!?]/u)
}

export function clausesOf(sentence: string): string[] {
  return sentence
    .split(/[,;:\]】—]| [-–] | (?:and|then|but|so(?! that)) |并且?(?![发行])|然后|但是/i)
    .map((clause) => clause.trim())
    .filter(Boolean)
}
