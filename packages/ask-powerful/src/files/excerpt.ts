import { type Text, UserError } from '@dsh-lean/core/internal'
import type { Settings } from '../config.ts'
import { messages } from '../locales/index.ts'
import { MARGIN, scan, type Scan } from '../secrets/scan.ts'
import { streamFrom } from './bytes.ts'
import { isKeyFile } from './credentials.ts'
import { endOfLines, readWindow } from './window.ts'
import type { WorkspaceFile } from './workspace.ts'

/** An excerpt ends here. Each secret costs time, and a file with so many is a list of credentials. */
const MAX_SECRETS = 20_000

export interface Span {
  start?: number
  end?: number
}

export interface Excerpt extends Scan {
  firstLine: number
  /** Set when that limit ended it before the span did. */
  cutBy?: Text
  /** Set when the span reaches past the end of the file. */
  note?: Text
}

/** It may have more characters than the settings allow: cutting waits until the secrets are out. */
export async function readExcerpt(file: WorkspaceFile, { start = 1, end }: Span, settings: Settings): Promise<Excerpt> {
  if (start < 1) throw new UserError(messages.startBelowOne(start))
  if (end !== undefined && end < start) throw new UserError(messages.backwards(start, end))
  const spanLines = (end ?? Infinity) - start + 1
  // More lines than this would not fit the prompt for their numbers alone.
  const mostLines = Math.ceil(settings.maxPromptChars / String(settings.maxPromptChars).length)
  const lines = Math.min(spanLines, settings.maxSnippetLines, mostLines)
  const charLimit = settings.maxFileChars < settings.maxPromptChars ? 'maxFileChars' : 'maxPromptChars'
  const chars = settings[charLimit]
  const stream = await streamFrom(file.read, start)
  const { opening, before, text, skipped, dropped, isFull } = await readWindow(stream, {
    start,
    lines,
    chars,
    margin: MARGIN,
  })
  if (isKeyFile(opening)) throw new UserError(messages.credentials)
  if (text === '' && start > 1) throw new UserError(messages.startPastEnd(start, skipped))

  const length = endOfLines(text, lines)
  if (text.slice(0, length).includes('\0')) throw new UserError(messages.notText)
  const stretch = { path: file.path, from: before.length, to: before.length + length, mostFound: MAX_SECRETS }
  const { end: scanEnd, ...scanned } = await scan(before + text, stretch)
  for (const [index, count] of dropped) Object.assign(scanned.lines[index] ?? {}, { more: count })
  const isDense = scanEnd < stretch.to
  if (isDense && text[scanEnd - before.length - 1] !== '\n') {
    const [rest = ''] = text.slice(scanEnd - before.length).split('\n', 1)
    const last = scanned.lines.at(-1)
    if (last) last.more = (last.more ?? 0) + rest.length
  }

  const lastLine = start + scanned.lines.length - 1
  const lineLimit = lines === mostLines ? 'maxPromptChars' : 'maxSnippetLines'
  const limit = isFull ? charLimit : length < text.length && lines < spanLines ? lineLimit : undefined
  const cutBy = isDense ? messages.manySecrets(MAX_SECRETS) : limit
  const overshoots = !cutBy && end !== undefined && end > lastLine
  return {
    ...scanned,
    firstLine: start,
    cutBy,
    note: overshoots ? messages.endPastEnd(end, lastLine) : undefined,
  }
}
