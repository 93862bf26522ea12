// Changesets ignores a devDependency, so nothing else would release the plugins that have core built in.
// The last release left a hash of core's source; unlike git history, a shallow clone has it too.
import { createHash } from 'node:crypto'
import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { readChangesets } from '@changesets/read'
import { getPackages } from '@manypkg/get-packages'

const CORE = '@dsh-lean/core'
const RELEASED_HASH = '.changeset/core.sha256'

function hashOfCore(root: string): string {
  const paths = globSync('packages/core/src/**/*.{ts,tsx}', { cwd: root }).map((path) => path.replaceAll('\\', '/'))
  const sources = paths.toSorted().map((path) => [path, readFileSync(join(root, path), 'utf8')])
  return createHash('sha256').update(JSON.stringify(sources)).digest('hex')
}

export function recordCoreAsReleased(root: string): void {
  writeFileSync(join(root, RELEASED_HASH), `${hashOfCore(root)}\n`)
}

/** The packages that hold an unreleased change to core and that no changeset releases. */
export async function leftBehind(root: string): Promise<string[]> {
  const record = join(root, RELEASED_HASH)
  if (existsSync(record) && readFileSync(record, 'utf8').trim() === hashOfCore(root)) return []

  const releases = (await readChangesets(root)).flatMap((changeset) => changeset.releases)
  const { packages } = await getPackages(root)
  return packages
    .map(({ packageJson }) => packageJson)
    .filter((manifest) => !manifest.private && (manifest.name === CORE || manifest.devDependencies?.[CORE]))
    .map(({ name }) => name)
    .filter((name) => !releases.some((release) => release.name === name && release.type !== 'none'))
}
