import { type Text, textOfError, UserError } from '@dsh-lean/core/internal'
import type { Settings } from '../config.ts'
import { readDiff } from '../files/diff.ts'
import { readExcerpt, type Span } from '../files/excerpt.ts'
import type { Workspace, WorkspaceFile } from '../files/workspace.ts'
import { messages } from '../locales/index.ts'
import { syntaxOf } from './language.ts'
import type { Part } from './part.ts'

export interface FileRequest extends Span {
  path: string
}

/** Something that was asked for. Without a part it is left out, and `notes` say why. */
export interface Entry {
  name: Text
  part?: Part
  notes: Text[]
  /** The setting that cut it while it was read. */
  limit?: string
}

/** The excerpts in the order asked for, then the diffs of the files that were accepted. */
export async function gatherFiles(
  { files = [], diff = false }: { files?: readonly FileRequest[]; diff?: boolean },
  workspace: Workspace,
  settings: Settings,
): Promise<Entry[]> {
  const entries: Entry[] = []
  const accepted = new Map<string, { file: WorkspaceFile; part: Part }>()

  for (const { path, ...span } of files) {
    try {
      const file = await workspace.open(path.trim())
      const key = `${span.start ?? 1} ${span.end} ${file.path}`
      if (accepted.has(key)) continue
      if (accepted.size === settings.maxFiles) {
        throw new UserError(messages.overFileLimit(settings.maxFiles))
      }
      const { firstLine, lines, limit, endsInMidLine, note } = await readExcerpt(file, span, settings)
      const cut = limit && (endsInMidLine ? 'in-mid-line' : 'at-line-end')
      const part: Part = { title: file.path, syntax: syntaxOf(file.path), firstLine, lines, cut }
      accepted.set(key, { file, part })
      entries.push({ name: file.path, part, limit, notes: note ? [note] : [] })
    } catch (error) {
      entries.push({ name: path, notes: [reasonOf(error)] })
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

function reasonOf(error: unknown): Text {
  return BY_CODE.get((error as { code?: unknown }).code) ?? textOfError(error)
}

/** Where there is no diff to show, the file's excerpt says why. */
async function gatherDiff(file: WorkspaceFile, excerpt: Part): Promise<Entry[]> {
  const name = messages.diffOf(file.path)
  try {
    const lines = await readDiff(file)
    if (lines === 'new' || lines.length === 0) {
      excerpt.remark = lines === 'new' ? messages.newFile : messages.unchanged
      return []
    }
    return [{ name, part: { title: messages.changesOf(file.path), syntax: 'diff', lines }, notes: [] }]
  } catch (error) {
    return [{ name, notes: [reasonOf(error)] }]
  }
}
