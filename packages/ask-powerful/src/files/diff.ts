import { UserError } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import { type Line, redact } from '../secrets/redact.ts'
import { endOfLines, readWindow, withUnixLineEnds } from './window.ts'
import type { WorkspaceFile } from './workspace.ts'

const MAX_COMPARED = 4 * 1024 * 1024
/** The search is quadratic in this, and a diff of more lines would not fit a prompt. */
const MAX_CHANGED_LINES = 2000

const plain = (text: string): Line => ({ text, secrets: [] })

/** The file's changes since the last commit as a unified diff: no lines if it has none, `new` if no commit has it. */
export async function readDiff(file: WorkspaceFile): Promise<Line[] | 'new'> {
  const { text: current } = await readWindow(await file.stream(1), 1, { before: 0, after: MAX_COMPARED })
  if (current.length > MAX_COMPARED) throw new UserError(messages.tooLarge)
  const committed = await file.committed(MAX_COMPARED)
  if (committed === undefined) return 'new'
  if ([committed, current].some((text) => text.includes('\0'))) throw new UserError(messages.notText)
  return unifiedDiff(file.path, withUnixLineEnds(committed), current)
}

/**
 * Each version is redacted in its own text, because a hunk may show the middle of a key and nothing that marks it as one.
 * They are compared as they are, so that a changed secret still shows as a changed line.
 */
export async function unifiedDiff(path: string, oldText: string, newText: string): Promise<Line[]> {
  const { structuredPatch } = await import('diff')
  const options = { context: 3, maxEditLength: MAX_CHANGED_LINES }
  const patch = structuredPatch(path, path, oldText, newText, undefined, undefined, options)
  if (!patch) throw new UserError(messages.tooManyChanges(MAX_CHANGED_LINES))
  const [first, last] = [patch.hunks[0], patch.hunks.at(-1)]
  if (!first || !last) return []
  // Both versions agree up to the first hunk.
  const skipped = first.oldStart - 1
  const redactUpTo = (text: string, line: number) => redact(text, endOfLines(text, skipped), endOfLines(text, line - 1))
  const oldSafe = await redactUpTo(oldText, last.oldStart + last.oldLines)
  const newSafe = await redactUpTo(newText, last.newStart + last.newLines)

  const hunks = patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => {
    let [oldIndex, newIndex] = [oldStart - 1 - skipped, newStart - 1 - skipped]
    const body = lines.map((line): Line => {
      const sign = line.charAt(0)
      const was = sign === '-' || sign === ' ' ? oldSafe[oldIndex++] : undefined
      const now = sign === '+' || sign === ' ' ? newSafe[newIndex++] : undefined
      // An unchanged line may be part of a secret in one version only.
      const safe = now?.secrets.length ? now : (was ?? now)
      return safe ? { text: sign + safe.text, secrets: safe.secrets } : plain('\\ No newline at end of file')
    })
    return [plain(`@@ -${rangeOf(oldStart, oldLines)} +${rangeOf(newStart, newLines)} @@`), ...body]
  })
  return [plain(`--- a/${path}`), plain(`+++ b/${path}`), ...hunks]
}

/** An empty range names the line before it. */
const rangeOf = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`
