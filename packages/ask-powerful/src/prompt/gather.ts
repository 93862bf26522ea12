import { joinText, t, type Text, UserError } from '@dsh-lean/core/internal'
import type { Settings } from '../config.ts'
import { readDiff } from '../files/diff.ts'
import { readExcerpt, type Span } from '../files/excerpt.ts'
import { reasonOf, Withheld } from '../files/refusals.ts'
import type { Workspace, WorkspaceFile } from '../files/workspace.ts'
import { syntaxOf } from './language.ts'
import type { Part } from './part.ts'
import { WORDS } from './words.ts'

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
  /** Whether the call was at fault, so that another could do better. */
  isMistake?: boolean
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
        throw new UserError(t(`over the limit of ${settings.maxFiles} files`, `超过 ${settings.maxFiles} 个文件的上限`))
      }
      const { firstLine, lines, limit, endsInMidLine, note } = await readExcerpt(file, span, settings)
      const cut = limit && (endsInMidLine ? 'in-mid-line' : 'at-line-end')
      const part: Part = { title: file.path, syntax: syntaxOf(file.path), firstLine, lines, cut }
      accepted.set(key, { file, part })
      entries.push({ name: file.path, part, limit, notes: note ? [note] : [], isMistake: note !== undefined })
    } catch (error) {
      entries.push({ name: path, notes: [reasonOf(error)], isMistake: !(error instanceof Withheld) })
    }
  }
  if (!diff) return entries

  const byPath = new Map([...accepted.values()].map((one) => [one.file.path, one]))
  const diffs = await Promise.all([...byPath.values()].map(({ file, part }) => gatherDiff(file, part)))
  return [...entries, ...diffs.flat()]
}

/** Where there is no diff to show, the file's excerpt says why. */
async function gatherDiff(file: WorkspaceFile, excerpt: Part): Promise<Entry[]> {
  const name = joinText([file.path, t(' (diff)', '（diff）')])
  try {
    const lines = await readDiff(file)
    if (lines === 'new' || lines.length === 0) {
      excerpt.remark = lines === 'new' ? WORDS.newFile : WORDS.unchanged
      return []
    }
    return [{ name, part: { title: joinText([WORDS.changes, file.path]), syntax: 'diff', lines }, notes: [] }]
  } catch (error) {
    return [{ name, notes: [reasonOf(error)] }]
  }
}
