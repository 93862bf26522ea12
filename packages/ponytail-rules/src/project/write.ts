import { randomUUID } from 'node:crypto'
import { globSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { ancestry, causeOf, t, UserError } from '@dsh-lean/core/internal'
import type { Level } from '../level/levels.ts'
import { PACKAGED_RULES, packagedRoot } from '../rules/packaged.ts'
import { MAIN_SKILL } from '../rules/texts.ts'
import { PROJECT_RULES } from './folder.ts'

/** Synchronous, because a stop phrase must take hold before its request is assembled. */
export function writeState(folder: string, level: Level): void {
  writeInside(folder, 'state', (path) => {
    const draft = `${path}.${randomUUID()}`
    writeFileSync(draft, `${level}\n`, { flag: 'wx' })
    try {
      renameSync(draft, path)
    } finally {
      rmSync(draft, { force: true })
    }
  })
}

/** Adds the files that `folder` lacks, and returns their names. */
export function addMissing(folder: string, files: ReadonlyMap<string, string | Uint8Array>): string[] {
  const added: string[] = []
  for (const [name, content] of files) {
    if (entryAt(join(folder, name))) continue
    writeInside(folder, name, (path) => {
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, content, { flag: 'wx' })
    })
    added.push(name)
  }
  return added
}

/** The packaged files by their names in a project. A project with rules of its own gets none that would displace them. */
export function packagedFiles(hasOwnRules: boolean): Map<string, Uint8Array> {
  const root = packagedRoot()
  const rules = [PACKAGED_RULES, join('skills', MAIN_SKILL, 'SKILL.md')]
  const names = ['LICENSE', PACKAGED_RULES, ...globSync('skills/*/*.*', { cwd: root }).sort()]
  return new Map(
    names
      .filter((name) => !(hasOwnRules && rules.includes(name)))
      .map((name) => [name === PACKAGED_RULES ? PROJECT_RULES : name, readFileSync(join(root, name))]),
  )
}

function writeInside(folder: string, name: string, write: (path: string) => void): void {
  const path = join(folder, name)
  const link = ancestry(path).find((part) => part.startsWith(folder) && entryAt(part)?.isSymbolicLink())
  if (link) {
    throw new UserError(
      t(`${link} is a symbolic link, and nothing is written through one.`, `${link} 是符号链接，不会通过它写入。`),
    )
  }
  try {
    write(path)
  } catch (error) {
    const isReadOnly = ['EACCES', 'EPERM', 'EROFS'].includes((error as NodeJS.ErrnoException).code ?? '')
    const cause = isReadOnly ? t('the project is read-only.', '项目为只读。') : `${causeOf(error)}.`
    throw new UserError(t(`Cannot write ${path}: `, `无法写入 ${path}：`), cause)
  }
}

function entryAt(path: string) {
  return lstatSync(path, { throwIfNoEntry: false })
}
