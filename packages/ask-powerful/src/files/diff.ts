import { type Text, UserError } from '@dsh-lean/core/internal'
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { messages } from '../locales/index.ts'
import { type RawLine, scan, type Scan } from '../secrets/scan.ts'
import { decoderFor } from './bytes.ts'
import { endOfLines, withUnixLineEnds } from './window.ts'
import type { WorkspaceFile } from './workspace.ts'

const MAX_COMPARED = 4 * 1024 * 1024
/** The search is quadratic in this, and a diff of more lines would not fit a prompt. */
const MAX_CHANGED_LINES = 2000

const plain = (text: string): RawLine => ({ text, spots: [] })

/** A file's changes since the last commit. `remark` tells those that a diff of its lines does not show. */
export async function readDiff(file: WorkspaceFile): Promise<Scan & { remark?: Text }> {
  const current = await file.read(0, MAX_COMPARED + 1)
  if (current.length > MAX_COMPARED) throw new UserError(messages.tooLarge)
  const committed = await file.committed(MAX_COMPARED)
  if (committed === undefined) return { lines: [], secrets: [], remark: messages.newFile }
  const [was, now] = [versionOf(committed), versionOf(current)]
  const diff = await unifiedDiff(file.path, was.text, now.text)
  const isSame = diff.lines.length === 0
  if (was.format === now.format) return { ...diff, remark: isSame ? messages.unchanged : undefined }
  return { ...diff, remark: (isSame ? messages.onlySavedAs : messages.savedAs)(now.format, was.format) }
}

/** The text, and how it is saved, such as `UTF-8 BOM, CRLF`. */
function versionOf(bytes: Uint8Array): { text: string; format: string } {
  const decoder = decoderFor(bytes)
  const saved = decoder.decode(bytes)
  if (saved.includes('\0')) throw new UserError(messages.notText)
  const text = withUnixLineEnds(saved)
  const crlf = saved.length - text.length
  const lineEnds = crlf === 0 ? 'LF' : /(?<!\r)\n/.test(saved) ? `LF + ${crlf} CRLF` : 'CRLF'
  return { text, format: `${decoder.encoding.toUpperCase()}${getBOMEncoding(bytes) ? ' BOM' : ''}, ${lineEnds}` }
}

/**
 * Each version is scanned in its own text, because a hunk may show the middle of a key and nothing that marks it as one.
 * They are compared as they are, so that a changed secret still shows as a changed line.
 */
export async function unifiedDiff(path: string, oldText: string, newText: string): Promise<Scan> {
  const { structuredPatch } = await import('diff')
  const options = { context: 3, maxEditLength: MAX_CHANGED_LINES }
  const patch = structuredPatch(path, path, oldText, newText, undefined, undefined, options)
  if (!patch) throw new UserError(messages.tooManyChanges(MAX_CHANGED_LINES))
  const [first, last] = [patch.hunks[0], patch.hunks.at(-1)]
  if (!first || !last) return { lines: [], secrets: [] }
  // Both versions agree up to the first hunk.
  const skipped = first.oldStart - 1
  const scanUpTo = (text: string, line: number) =>
    scan(text, { path, from: endOfLines(text, skipped), to: endOfLines(text, line - 1) })
  const oldScan = await scanUpTo(oldText, last.oldStart + last.oldLines)
  const newScan = await scanUpTo(newText, last.newStart + last.newLines)

  const hunks = patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => {
    let [oldIndex, newIndex] = [oldStart - 1 - skipped, newStart - 1 - skipped]
    const body = lines.map((line): RawLine => {
      const sign = line.charAt(0)
      const was = sign === '-' || sign === ' ' ? oldScan.lines[oldIndex++] : undefined
      const now = sign === '+' || sign === ' ' ? newScan.lines[newIndex++] : undefined
      // An unchanged line may be part of a secret in one version only.
      const shown = now?.spots.length ? now : (was ?? now)
      if (!shown) return plain('\\ No newline at end of file')
      const spots = shown.spots.map((spot) => ({ ...spot, start: spot.start + 1, end: spot.end + 1 }))
      return { text: sign + shown.text, spots, number: skipped + (now ? newIndex : oldIndex) }
    })
    return [plain(`@@ -${rangeOf(oldStart, oldLines)} +${rangeOf(newStart, newLines)} @@`), ...body]
  })
  return {
    lines: [plain(`--- a/${path}`), plain(`+++ b/${path}`), ...hunks],
    secrets: [...oldScan.secrets, ...newScan.secrets],
  }
}

/** An empty range names the line before it. */
const rangeOf = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`
