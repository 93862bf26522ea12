import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { PLUGINS, REPO_ROOT } from '@dsh-lean/testkit'
import { lock } from 'proper-lockfile'
import { inject } from 'vitest'
import { run } from './run.ts'

/** The folder names of the packages that go to npm. */
export const PUBLISHED: string[] = ['core', ...PLUGINS]

/** The tarballs of `packages`, in their order, as last built. All are packed once a test run. */
export async function tarballs(packages: string[] = PLUGINS): Promise<string[]> {
  const folder = join(inject('runFolder'), 'tarballs')
  const unlock = await lock(folder, { realpath: false, stale: 120_000, retries: { retries: 120, factor: 1 } })
  try {
    if (!existsSync(folder)) await packInto(folder)
  } finally {
    await unlock()
  }
  return packages.map((name) => join(folder, `dsh-lean-${name}.tgz`))
}

async function packInto(folder: string): Promise<void> {
  const filters = PUBLISHED.map((name) => `--filter=@dsh-lean/${name}`)
  // `prepack` would empty dist/ while other test files install from it.
  await run(REPO_ROOT, ['pnpm', ...filters, 'pack', '--config.ignore-scripts=true', '--out', join(folder, '%s.tgz')])
}
