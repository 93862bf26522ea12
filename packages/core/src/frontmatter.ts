import { causeOf, UserError } from './errors.ts'
import { messages } from './locales/index.ts'
import type { Text } from './report.ts'
import { loadYaml } from './yaml.ts'

export interface Frontmatter {
  data: Record<string, unknown>
  /** Everything after the closing `---` line, as written. */
  body: string
  /** The line of the file on which a top-level key stands; 1 if it is absent. */
  lineOf(key: string): number
}

/** What is wrong with a file's frontmatter, and on which line of the file. */
export class FrontmatterError extends UserError {
  readonly line: number

  constructor(line: number, cause: Text) {
    super(messages.atLine(line, cause))
    this.line = line
  }
}

const OPENING = /^\uFEFF?---\r?\n/
const CLOSING = /\n---\r?(?:\n|$)/

/** Splits a Markdown file at the YAML mapping between its two `---` lines. Throws a `FrontmatterError`. */
export function parseFrontmatter(text: string): Frontmatter {
  if (!OPENING.test(text)) throw new FrontmatterError(1, messages.noFrontmatter)
  const closing = CLOSING.exec(text)
  if (!closing) throw new FrontmatterError(1, messages.unclosedFrontmatter)

  const { isMap, isScalar, parseDocument } = loadYaml()
  // To YAML the opening line starts a document, so offsets are those of the file.
  const document = parseDocument(text.slice(0, closing.index + 1), { prettyErrors: false })
  const lineAt = (offset: number) => text.slice(0, offset).split('\n').length

  const [error] = document.errors
  if (error) {
    const cause = error.code === 'BLOCK_AS_IMPLICIT_KEY' ? messages.quoteColon(error.message) : error.message
    throw new FrontmatterError(lineAt(error.pos[0]), cause)
  }
  const { contents } = document
  if (!isMap(contents)) throw new FrontmatterError(2, messages.frontmatterNotMapping)

  try {
    return {
      data: document.toJS() as Record<string, unknown>,
      body: text.slice(closing.index + closing[0].length),
      lineOf: (key) =>
        lineAt(contents.items.find((pair) => isScalar(pair.key) && pair.key.value === key)?.key.range[0] ?? 0),
    }
  } catch (aliasError) {
    throw new FrontmatterError(2, causeOf(aliasError))
  }
}
