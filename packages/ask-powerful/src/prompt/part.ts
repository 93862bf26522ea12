import { inLocale, type Text } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import type { Line } from '../secrets/redact.ts'

/** A titled stretch of the prompt: a field, an excerpt or a diff. */
export interface Part {
  title: Text
  lines: Line[]
  /** The language on its fence. Prose has none. */
  syntax?: string
  /** Set for an excerpt, whose lines are numbered from here. */
  firstLine?: number
  /** Set when `lines` stop short of what was asked for. */
  cut?: 'at-line-end' | 'in-mid-line'
  /** Said after the title. */
  remark?: Text
}

export const GAP = '\n\n'

export function linesOf({ firstLine, lines }: Part): [first: number, last: number] | undefined {
  return firstLine === undefined || lines.length === 0 ? undefined : [firstLine, firstLine + lines.length - 1]
}

export function renderPart(part: Part, language: string): string {
  const { title, lines, syntax, cut, remark } = part
  const [first, last] = linesOf(part) ?? []
  const width = String(last).length
  const numbered = (text: string, index: number) =>
    first === undefined ? text : `${String(first + index).padStart(width)}|${text && ` ${text}`}`
  const body = lines.map(({ text }, index) => numbered(text, index)).join('\n')
  const range = first === undefined || last === undefined ? '' : messages.lineRange(first, last)
  const say = (text: Text) => inLocale(text, language)

  return [
    `## ${say(title)}${say(range)}`,
    ...(remark === undefined ? [] : [say(remark)]),
    lines.length === 0 ? say(messages.emptyFile) : framed(body, syntax),
    ...(cut ? [say(cut === 'in-mid-line' ? messages.cutInLine : messages.cutHere)] : []),
  ].join(GAP)
}

function framed(body: string, syntax: string | undefined): string {
  // Prose goes bare, unless it holds a fence of its own, which could be left open and swallow the rest.
  if (syntax === undefined && !/```|~~~/.test(body)) return body
  const longest = (body.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}${syntax ?? 'markdown'}\n${body}\n${fence}`
}
