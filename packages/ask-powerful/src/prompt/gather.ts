import { inLocale, type Text, textOfError, UserError } from '@dsh-lean/core/internal'
import type { Settings } from '../config.ts'
import { readDiff } from '../files/diff.ts'
import { readExcerpt } from '../files/excerpt.ts'
import type { FileRequest } from '../files/mentions.ts'
import type { Workspace, WorkspaceFile } from '../files/workspace.ts'
import { messages } from '../locales/index.ts'
import { type RawLine, scan, type Scan } from '../secrets/scan.ts'
import { syntaxOf } from './language.ts'
import type { Part } from './part.ts'

/** Something that was asked for. Without a part it is left out, and `notes` say why. */
export interface Entry {
  name: Text
  part?: Part<RawLine>
  /** What was read for the part. For a file that could not be read, the path as it was given. */
  source: Scan
  notes: Text[]
}

/** The excerpts in the order asked for, then the diffs of the files that were accepted. */
export async function gatherFiles(
  files: readonly FileRequest[],
  diff: boolean | undefined,
  workspace: Workspace,
  settings: Settings,
): Promise<Entry[]> {
  const entries: Entry[] = []
  const accepted = new Map<string, { file: WorkspaceFile; part: Part<RawLine> }>()

  for (const { path, isGuess, ...span } of files) {
    try {
      const file = await workspace.open(path.trim())
      const key = `${span.start ?? 1} ${span.end} ${file.path}`
      if (accepted.has(key)) continue
      if (accepted.size === settings.maxFiles) {
        throw new UserError(messages.overFileLimit(settings.maxFiles))
      }
      const { note, secrets, ...excerpt } = await readExcerpt(file, span, settings)
      const part = { title: file.path, syntax: syntaxOf(file.path), ...excerpt }
      accepted.set(key, { file, part })
      entries.push({ name: file.path, part, source: { lines: part.lines, secrets }, notes: note ? [note] : [] })
    } catch (error) {
      if (isGuess && NO_SUCH_FILE.some((reason) => inLocale(reason, 'en') === inLocale(reasonOf(error), 'en'))) continue
      entries.push({ name: path, source: await scan(path), notes: [reasonOf(error)] })
    }
  }
  if (!diff) return entries

  const byPath = new Map([...accepted.values()].map((one) => [one.file.path, one]))
  const diffs = await Promise.all([...byPath.values()].map(({ file, part }) => gatherDiff(file, part)))
  return [...entries, ...diffs.flat()]
}

const BY_CODE = new Map<unknown, Text>([
  ['FS_NOT_FOUND', messages.missing],
  ['FS_NOT_REGULAR_FILE', messages.notRegular],
  ['FS_NOT_TEXT', messages.notText],
  ['ERR_ENCODING_INVALID_ENCODED_DATA', messages.notText],
])

const NO_SUCH_FILE = [messages.missing, messages.notRegular, messages.outside]

function reasonOf(error: unknown): Text {
  return BY_CODE.get((error as { code?: unknown }).code) ?? textOfError(error)
}

/** Where there is no diff to show, the file's excerpt says why. */
async function gatherDiff(file: WorkspaceFile, excerpt: Part<RawLine>): Promise<Entry[]> {
  const name = messages.diffOf(file.path)
  try {
    const { remark, ...source } = await readDiff(file)
    const part = { title: messages.changesOf(file.path), syntax: 'diff', lines: source.lines, remark }
    if (source.lines.length > 0) return [{ name, part, source, notes: [] }]
    excerpt.remark = remark
    return []
  } catch (error) {
    return [{ name, source: { lines: [], secrets: [] }, notes: [reasonOf(error)] }]
  }
}
