import { joinText, t, type Text, UserError } from '@dsh-lean/core/internal'
import type { Settings } from '../config.ts'
import { readDiff } from '../files/diff.ts'
import { readExcerpt, type Span } from '../files/excerpt.ts'
import { reasonOf, Withheld } from '../files/refusals.ts'
import type { Workspace, WorkspaceFile } from '../files/workspace.ts'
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

  for (const { file, part } of new Map([...accepted.values()].map((one) => [one.file.path, one])).values()) {
    const name = joinText([file.path, t(' (diff)', '（diff）')])
    try {
      const lines = await readDiff(file)
      // The diff of a new file would only repeat it.
      if (lines === 'new') part.remark = t('A new file: none of it is committed.', '新文件：全部内容尚未提交。')
      else if (lines.length === 0) part.remark = t('No uncommitted changes.', '没有未提交的改动。')
      else {
        const title = joinText([t('Uncommitted changes: ', '未提交的改动：'), file.path])
        entries.push({ name, part: { title, syntax: 'diff', lines }, notes: [] })
      }
    } catch (error) {
      entries.push({ name, notes: [reasonOf(error)] })
    }
  }
  return entries
}
