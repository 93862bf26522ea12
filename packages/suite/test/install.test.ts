import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { createHome, PLUGINS, REPO_ROOT } from '@dsh-lean/testkit'
import { expect, onTestFinished, test } from 'vitest'
import { stringify } from 'yaml'
import { copyCheckout } from '../src/checkout.ts'
import { expectMainJobs } from '../src/main-jobs.ts'
import { tarballs } from '../src/tarballs.ts'

const folders = PLUGINS.map((plugin) => join(REPO_ROOT, 'packages', plugin))

test.each([
  ['tarballs', () => tarballs()],
  ['`file:` paths', () => folders.map((folder) => `file:${folder}`)],
  ['bare paths', () => folders],
])('every plugin installs from %s and does its job', async (_, specs) => {
  await expectMainJobs({ plugins: await specs() })
})

// pnpm installs the whole workspace to build each such package, so one stands for all.
test('a plugin installs from a git URL once its build is allowed, and does its job', async () => {
  const repository = `git+${pathToFileURL(await copyCheckout()).href}`
  const spec = `${repository}#path:packages/max-compact`
  const home = await createHome()
  onTestFinished(() => home.remove())
  await expect(home.plugin('add', [spec])).rejects.toThrow('allowBuilds')

  const allowBuilds = { [`@dsh-lean/max-compact@${repository}`]: true }
  appendFileSync(join(home.dshHome, 'profiles/web/pnpm-workspace.yaml'), stringify({ allowBuilds }))
  await expectMainJobs({ root: home.root, plugins: [spec] }, ['max-compact'])
}, 300_000)
