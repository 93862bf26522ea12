import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { TestProject } from 'vitest/node'

declare module 'vitest' {
  interface ProvidedContext {
    /** Shared by the test files of one run, and removed after it. */
    runFolder: string
  }
}

export function setup(project: TestProject): () => void {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'dsh-lean-run-')))
  project.provide('runFolder', folder)
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
}
