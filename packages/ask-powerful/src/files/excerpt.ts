import { type Text, UserError } from '@dsh-lean/core/internal'
import type { Settings } from '../config.ts'
import { messages } from '../locales/index.ts'
import { type Line, MARGIN, redact } from '../secrets/redact.ts'
import { isKeyFile } from './credentials.ts'
import { endOfLines, readWindow } from './window.ts'
import type { WorkspaceFile } from './workspace.ts'

export interface Span {
  start?: number
  end?: number
}

export interface Excerpt {
  firstLine: number
  lines: Line[]
  /** The setting that ended it before the span did. */
  limit?: keyof Settings
  endsInMidLine: boolean
  /** Set when the span reaches past the end of the file. */
  note?: Text
}

export async function readExcerpt(file: WorkspaceFile, { start = 1, end }: Span, settings: Settings): Promise<Excerpt> {
  if (start < 1) throw new UserError(messages.startBelowOne(start))
  if (end !== undefined && end < start) {
    throw new UserError(messages.backwards(start, end))
  }
  const charLimit = settings.maxFileChars < settings.maxPromptChars ? 'maxFileChars' : 'maxPromptChars'
  const maxChars = settings[charLimit]
  const keep = { before: MARGIN.before, after: maxChars + MARGIN.after }
  const { opening, before, text, skipped } = await readWindow(await file.stream(start), start, keep)
  if (isKeyFile(opening)) throw new UserError(messages.credentials)
  if (text === '' && start > 1) {
    throw new UserError(messages.startPastEnd(start, skipped))
  }

  const spanLines = (end ?? Infinity) - start + 1
  const spanEnd = endOfLines(text, spanLines)
  const linesEnd = endOfLines(text, Math.min(spanLines, settings.maxSnippetLines))
  const charsEnd = text.length <= maxChars ? text.length : text.lastIndexOf('\n', maxChars) + 1 || maxChars
  const length = Math.min(linesEnd, charsEnd)
  if (text.slice(0, length).includes('\0')) throw new UserError(messages.notText)

  const lines = await redact(before + text, before.length, before.length + length)
  const lastLine = start + lines.length - 1
  const limit = length === spanEnd ? undefined : length === linesEnd ? 'maxSnippetLines' : charLimit
  const overshoots = !limit && end !== undefined && end > lastLine
  return {
    firstLine: start,
    lines,
    limit,
    endsInMidLine: limit !== undefined && text[length - 1] !== '\n',
    note: overshoots ? messages.endPastEnd(end, lastLine) : undefined,
  }
}
