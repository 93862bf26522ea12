import { existsSync, mkdirSync } from 'node:fs'
import { extname, isAbsolute } from 'node:path'
import { isWithin, locate, realPath, t, UserError, type WriteReach } from '@dsh-lean/core/internal'
import type { Skill } from '../format/skill.ts'

/** What a skill's scripts may do in one workspace. Paths are absolute, with links followed. */
export interface Grants {
  read: string[]
  write: string[]
  network: boolean
  /** Write grants that the session's own sandbox does not allow. */
  withheld: string[]
}

export function grantsOf(skill: Skill, workspace: string, reach: WriteReach, root: string = workspace): Grants {
  const { file, network } = skill.permissions
  const asked = file.write.map((path) => resolveGrant(workspace, path))
  const write = asked.flatMap((path) => {
    if (reach === 'danger-full-access') return [path]
    if (reach === 'read-only') return []
    return isWithin(root, path) ? [path] : isWithin(path, root) ? [root] : []
  })
  return {
    read: file.read.map((path) => resolveGrant(workspace, path)),
    write,
    network: network.enabled,
    withheld: asked.filter((path) => !write.includes(path)),
  }
}

/** A repository can make `./logs` a link to anywhere, at any time, so a grant that reads as local must stay local. */
function resolveGrant(workspace: string, written: string): string {
  const plain = written.replace(/[\\/]\*\*?$/, '')
  if (/[*?]/.test(plain)) {
    throw new UserError(
      t(
        `The grant "${written}" is a pattern; name a file or a folder.`,
        `授权“${written}”是通配模式；请写文件或文件夹。`,
      ),
    )
  }
  const spelled = locate(workspace, plain)
  const real = realPath(spelled)
  const isLocal = isWithin(workspace, spelled) || !(isAbsolute(plain) || plain.startsWith('~'))
  if (isLocal && real !== spelled && !isWithin(workspace, real)) {
    throw new UserError(
      t(
        `The grant "${written}" is a link to ${real}, outside the workspace. If that is meant, grant that path instead.`,
        `授权“${written}”是指向工作区之外（${real}）的链接。如确有此意，请直接授权该路径。`,
      ),
    )
  }
  return real
}

/** Only what exists can be opened to a sandbox. */
export function makeWriteFolders({ write }: Grants): void {
  for (const path of write.filter((granted) => !existsSync(granted))) {
    if (extname(path)) throw new Error(`The write grant ${path} does not exist. Create it, or grant its folder.`)
    mkdirSync(path, { recursive: true })
  }
}
