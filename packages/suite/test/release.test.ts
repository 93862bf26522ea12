import { appendFileSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { PLUGINS, writeFiles } from '@dsh-lean/testkit'
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest'
import { copyCheckout } from '../src/checkout.ts'
import { expectMainJobs } from '../src/main-jobs.ts'
import { type Registry, startRegistry } from '../src/release/registry.ts'
import { run } from '../src/run.ts'
import { PUBLISHED } from '../src/tarballs.ts'

const newFolder = () => mkdtempSync(join(inject('runFolder'), 'release-'))
const nameOf = (folder: string) => `@dsh-lean/${folder}`

let registry: Registry
let copy: string
beforeAll(async () => {
  registry = await startRegistry(newFolder())
  copy = await copyCheckout()
  await install()
})
afterAll(() => registry.stop())

const install = () => run(copy, ['pnpm', 'install', '--frozen-lockfile', '--prefer-offline', '--ignore-scripts'])
const script = (name: string) => run(copy, ['pnpm', 'run', name], registry.publisherEnv)
const read = (folder: string, file: string) => readFileSync(join(copy, 'packages', folder, file), 'utf8')
const versionOf = (folder: string): string => JSON.parse(read(folder, 'package.json')).version
const published = () => Promise.all(PUBLISHED.map((folder) => registry.versionsOf(nameOf(folder))))

function addChangeset(id: string, folders: string[], bump = 'patch') {
  const releases = folders.map((folder) => `'${nameOf(folder)}': ${bump}\n`).join('')
  writeFiles(copy, { [`.changeset/${id}.md`]: `---\n${releases}---\n\nThe ${id} change.\n` })
}

/** Runs `release:version`, and returns the packages that it gave a new version. */
async function version(): Promise<string[]> {
  const before = PUBLISHED.map(versionOf)
  await script('release:version')
  await install()
  return PUBLISHED.filter((folder, index) => versionOf(folder) !== before[index])
}

test('a rehearsal cannot publish to another registry, even one that a manifest names', async () => {
  const other = await startRegistry(newFolder())
  onTestFinished(() => other.stop())
  const folder = newFolder()
  const manifest = { name: nameOf('stray'), version: '1.0.0', publishConfig: { registry: other.url } }
  writeFiles(folder, { 'package.json': JSON.stringify(manifest) })
  const publish = ({ publisherEnv }: Registry) =>
    run(folder, ['pnpm', 'publish', '--no-git-checks', '--config.fetch-retries=0'], publisherEnv)

  await expect(publish(registry)).rejects.toThrow('a rehearsal may connect to')
  expect(await other.versionsOf(manifest.name)).toEqual([])
  await publish(other)
  expect(await other.versionsOf(manifest.name)).toEqual(['1.0.0'])
})

// Each test goes on from the one before.
describe('releases', () => {
  test('the pending release gives each package a version and a changelog, and publishes and tags it', async () => {
    // There may be no changeset in the tree.
    addChangeset('pending', ['core'])
    await version()
    await script('release:publish')

    for (const folder of PUBLISHED) {
      expect(versionOf(folder)).not.toMatch(/^0\.0\./)
      expect(read(folder, 'CHANGELOG.md')).toContain(`# ${nameOf(folder)}\n\n## ${versionOf(folder)}\n`)
    }
    expect(await published()).toEqual(PUBLISHED.map((folder) => [versionOf(folder)]))
    const tags = (await run(copy, ['git', 'tag'])).trim().split('\n')
    expect(tags).toEqual(PUBLISHED.map((folder) => `${nameOf(folder)}@${versionOf(folder)}`).toSorted())
    expect(readdirSync(join(copy, '.changeset'))).toEqual(['config.json', 'core.sha256'])
  })

  test('one plugin is released without the others', async () => {
    addChangeset('solo', ['ask-powerful'])
    expect(await version()).toEqual(['ask-powerful'])
    await script('release:publish')
    const counts = (await published()).map((versions) => versions.length)
    expect(counts).toEqual(PUBLISHED.map((folder) => (folder === 'ask-powerful' ? 2 : 1)))
  })

  test('the published plugins install by name and do their jobs', async () => {
    const root = newFolder()
    // Only our scope is redirected. Other packages come from where they always do.
    writeFiles(root, { 'dsh/profiles/web/.npmrc': `@dsh-lean:registry=${registry.url}\n` })
    await expectMainJobs({ root, plugins: PLUGINS.map(nameOf) })
  })

  test('the published core loads', async () => {
    const folder = newFolder()
    writeFiles(folder, { 'package.json': '{}', '.npmrc': `@dsh-lean:registry=${registry.url}\n` })
    await run(folder, ['pnpm', 'add', '--prefer-offline', nameOf('core')])
    const source = `import { parseFrontmatter } from '@dsh-lean/core'
      import { nearest } from '@dsh-lean/core/internal'
      console.log(...nearest(parseFrontmatter('---\\nname: tonne\\n---\\n').data.name, ['tone']))`
    expect(await run(folder, [process.execPath, '--input-type=module', '--eval', source])).toBe('tone\n')
  })

  test('a change to core is refused until changesets release core and every plugin', async () => {
    await script('check:core')
    appendFileSync(join(copy, 'packages/core/src/errors.ts'), '// changed\n')
    await expect(script('check:core')).rejects.toThrow(/'@dsh-lean\/core': patch\n'@dsh-lean\/max-compact': patch/)

    addChangeset(
      'most',
      PUBLISHED.filter((folder) => folder !== 'max-compact'),
    )
    addChangeset('idle', ['max-compact'], 'none')
    await expect(version()).rejects.toThrow("---\n'@dsh-lean/max-compact': patch\n---")

    addChangeset('last', ['max-compact'])
    expect(await version()).toEqual(PUBLISHED)
    await script('check:core')
  })
})
