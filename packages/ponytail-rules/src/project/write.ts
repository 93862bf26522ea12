import { randomUUID } from 'node:crypto'
import { globSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, type Stats, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { ancestry, causeOf, type Text, UserError } from '@dsh-lean/core/internal'
import type { Level } from '../level/levels.ts'
import { messages } from '../locales/index.ts'
import { PACKAGED_RULES, packagedRoot } from '../rules/packaged.ts'
import { MAIN_SKILL } from '../rules/texts.ts'
import { PROJECT_RULES } from './folder.ts'

/** Synchronous, because a stop phrase must take hold before its request is assembled. */
export function writeState(folder: string, level: Level): void {
  writeInside(folder, 'state', (path) => {
    const draft = `${path}.${randomUUID()}`
    try {
      writeFileSync(draft, `${level}\n`, { flag: 'wx' })
      renameSync(draft, path)
    } finally {
      rmSync(draft, { force: true })
    }
  })
}

/** Adds the files that `folder` lacks, and returns their names. If one cannot be written, none is left behind. */
export function addMissing(folder: string, files: ReadonlyMap<string, string | Uint8Array>): string[] {
  const missing = [...files].filter(([name]) => !entryAt(join(folder, name)))
  const created: string[] = []
  try {
    for (const [name, content] of missing) {
      writeInside(folder, name, (path) => {
        created.push(
          ...ancestry(path)
            .filter((part) => part.startsWith(folder) && !entryAt(part))
            .slice(-1),
        )
        mkdirSync(dirname(path), { recursive: true })
        writeFileSync(path, content, { flag: 'wx' })
      })
    }
  } catch (error) {
    for (const path of created) if (entryAt(path)) rmSync(path, { recursive: true })
    throw error
  }
  return missing.map(([name]) => name)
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
  if (link) throw new UserError(messages.isLink(link))
  try {
    write(path)
  } catch (error) {
    throw new UserError(
      messages.cannotWrite(path, CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? causeOf(error)),
    )
  }
}

const CAUSES: Record<string, Text> = {
  EACCES: messages.readOnly,
  EPERM: messages.readOnly,
  EROFS: messages.readOnly,
  ENOSPC: messages.diskFull,
  EDQUOT: messages.diskFull,
}

/** What is at `path`, without following a link. A path that cannot be looked at fails when it is written. */
function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path)
  } catch {
    return undefined
  }
}
