import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { REPO_ROOT } from './files.ts'

/** The folder names of the repository's plugins. */
export const PLUGINS: string[] = readdirSync(join(REPO_ROOT, 'packages')).filter((name) =>
  existsSync(join(REPO_ROOT, 'packages', name, 'cordis.patch.yml')),
)
