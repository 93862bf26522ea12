import { type Dirent, existsSync, readdirSync, readlinkSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { realPath } from '@dsh-lean/core/internal'
import { SYSTEM_PATHS } from '../sandbox/system-paths.ts'
import { covers, type Grants } from './grants.ts'
import { controlFilesOf } from './repository.ts'

/** What lies inside the granted folders and bears on a run. */
export interface Survey {
  /** Links whose targets no grant opens. A script takes each for a missing file. */
  deadLinks: { link: string; target: string }[]
  /** Links that reach a granted target through further links, which the sandbox must hold too. */
  chains: string[]
  /** The hooks and config of repositories further down. */
  guarded: string[]
}

/** The search goes breadth first and stops here, so that a huge folder does not slow each run. */
const MAX_ENTRIES = 10_000
const NOT_ENTERED = ['.git', 'node_modules', '.venv', 'venv', '__pycache__']

export function survey({ read, write, repositories }: Grants): Survey {
  const found: Survey = { deadLinks: [], chains: [], guarded: [] }
  const folders = new Set(read.filter((path) => !repositories.some(({ commonDir }) => covers([commonDir], path))))
  let seen = 0
  for (const folder of folders) {
    if (seen > MAX_ENTRIES) break
    for (const entry of entriesOf(folder)) {
      seen += 1
      const path = join(folder, entry.name)
      if (entry.name === '.git' && covers(write, path) && !repositories.some(({ top }) => top === folder)) {
        found.guarded.push(...controlFilesOf(path).map(realPath))
      } else if (entry.isSymbolicLink()) {
        const target = realPath(path)
        if (!existsSync(target)) continue
        if (!covers([...read, ...SYSTEM_PATHS], target)) found.deadLinks.push({ link: path, target })
        else if (resolve(folder, readlinkSync(path)) !== target && covers(read, target)) found.chains.push(path)
      } else if (entry.isDirectory() && !NOT_ENTERED.includes(entry.name)) folders.add(path)
    }
  }
  return found
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch {
    // It is a file, is missing, or is closed to the user as well.
    return []
  }
}
