import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { installHost } from '@dsh-lean/testkit'
import type { TestProject } from 'vitest/node'

declare module 'vitest' {
  interface ProvidedContext {
    /** Shared by the test files of one run, and removed after it. */
    runFolder: string
  }
}

export async function setup(project: TestProject): Promise<() => void> {
  await installHost()
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'dsh-lean-run-')))
  project.provide('runFolder', folder)
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
}
