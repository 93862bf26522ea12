import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { createHome, PLUGINS, REPO_ROOT } from '@dsh-lean/testkit'
import { expect, onTestFinished, test } from 'vitest'
import { stringify } from 'yaml'
import { copyCheckout } from '../src/checkout.ts'
import { expectMainJobs } from '../src/main-jobs.ts'

const folders = PLUGINS.map((plugin) => join(REPO_ROOT, 'packages', plugin))

// Every install here runs with a user's PATH, which lacks the checkout's own tools. Other tests install from `file:` paths and tarballs.
test('every plugin installs as a link and does its job', async () => {
  await expectMainJobs({ plugins: folders })
})

test('every plugin installs from a git URL once its build is allowed, and does its job', async () => {
  const repository = `git+${pathToFileURL(await copyCheckout()).href}`
  const specs = PLUGINS.map((plugin) => `${repository}#path:packages/${plugin}`)
  const home = await createHome()
  onTestFinished(() => home.remove())
  await expect(home.plugin('add', specs.slice(0, 1))).rejects.toThrow('allowBuilds')

  const allowBuilds = Object.fromEntries(PLUGINS.map((plugin) => [`@dsh-lean/${plugin}@${repository}`, true]))
  appendFileSync(join(home.dshHome, 'profiles/web/pnpm-workspace.yaml'), stringify({ allowBuilds }))
  await expectMainJobs({ root: home.root, plugins: specs })
}, 400_000)
