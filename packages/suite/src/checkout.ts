import { cpSync, mkdtempSync } from 'node:fs'
import { basename, join } from 'node:path'
import { REPO_ROOT } from '@dsh-lean/testkit'
import { inject } from 'vitest'
import { run } from './run.ts'

const GENERATED = new Set(['.git', 'node_modules', 'dist', '.turbo', '.demo', '.screenshots'])
const GIT_CONFIG = { 'user.name': 'Test', 'user.email': 'test@example.com', 'commit.gpgSign': 'false' }

/** A new git repository whose one commit is the working tree as it stands, whatever state the real one is in. */
export async function copyCheckout(): Promise<string> {
  const copy = mkdtempSync(join(inject('runFolder'), 'checkout-'))
  cpSync(REPO_ROOT, copy, { recursive: true, filter: (path) => path === REPO_ROOT || !GENERATED.has(basename(path)) })
  await run(copy, ['git', 'init', '--initial-branch=main'])
  for (const [key, value] of Object.entries(GIT_CONFIG)) await run(copy, ['git', 'config', key, value])
  await run(copy, ['git', 'add', '--all'])
  await run(copy, ['git', 'commit', '--no-verify', '--message=Copy'])
  return copy
}
