import { inLocale, type Text } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import type { Line } from '../secrets/redact.ts'

/** A titled stretch of the prompt: a field, an excerpt or a diff. */
export interface Part<Row = Line> {
  title: Text
  lines: Row[]
  /** The language on its fence. Prose has none. */
  syntax?: string
  /** Set for an excerpt, whose lines are numbered from here. */
  firstLine?: number
  /** The limit that made `lines` stop short of what was asked for. */
  cutBy?: Text
  /** Said after the title. */
  remark?: Text
}

export const GAP = '\n\n'

export function linesOf({ firstLine, lines }: Part): [first: number, last: number] | undefined {
  return firstLine === undefined || lines.length === 0 ? undefined : [firstLine, firstLine + lines.length - 1]
}

/** How many characters stand before the text of each line. */
export function gutterOf(part: Part): number {
  const [, last] = linesOf(part) ?? []
  return last === undefined ? 0 : `${last}| `.length
}

/** The part as the prompt has it, and where in that its first line starts. */
export function renderPart(part: Part, language: string): { text: string; bodyStart: number } {
  const { title, lines, syntax, cutBy, remark } = part
  const say = (text: Text) => inLocale(text, language)
  const range = linesOf(part)
  const width = gutterOf(part) - 2
  const body = lines
    .map(({ text, more }, index) => {
      const shown = more ? text + say(messages.restOfLine(more)) : text
      return range ? `${String(range[0] + index).padStart(width)}|${shown && ` ${shown}`}` : shown
    })
    .join('\n')

  const heading = `## ${say(title)}${range ? say(messages.lineRange(...range)) : ''}${GAP}`
  const fence = lines.length > 0 && fenceFor(body, syntax)
  const head = heading + (remark ? say(remark) + GAP : '') + (fence ? `${fence}${syntax ?? 'markdown'}\n` : '')
  const tail = (fence ? `\n${fence}` : '') + (cutBy ? GAP + say(messages.cutHere) : '')
  return { text: head + (lines.length > 0 ? body : say(messages.emptyFile)) + tail, bodyStart: head.length }
}

function fenceFor(body: string, syntax: string | undefined): string | undefined {
  // Prose goes bare, unless it holds a fence of its own, which could be left open and swallow the rest.
  if (syntax === undefined && !/```|~~~/.test(body)) return undefined
  const longest = (body.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  return '`'.repeat(longest + 1)
}
