import { createHash, hash } from 'node:crypto'
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join, relative } from 'node:path'
import { type Context, isWithin, openStore, realPath, stampOf } from '@dsh-lean/core/internal'
import { z } from 'zod'
import { PLUGIN } from '../config.ts'
import type { Skill } from '../format/skill.ts'

/** `changed` was trusted before its files changed. `unconfined` may also run where nothing can confine it. */
export type Trust = 'none' | 'changed' | 'trusted' | 'unconfined'

export interface TrustStore {
  of(skill: Skill): Trust
  grant(skill: Skill, unconfined: boolean): Promise<void>
  revoke(skill: Skill): Promise<void>
  problem(): string | undefined
}

const Stored = z.strictObject({
  trusted: z.record(z.string(), z.strictObject({ digest: z.string(), unconfined: z.boolean() })).default({}),
})

export function openTrust(ctx: Context): TrustStore {
  const store = openStore(ctx, { plugin: PLUGIN, version: 1, schema: Stored })
  const digests = new WeakMap<Skill, { stamp: string; digest: string }>()

  function currentDigest(skill: Skill): string | undefined {
    try {
      const files = filesOf(skill.folder)
      const stamp = files.join() + files.map(stampOf).join()
      const known = digests.get(skill)
      const digest = known?.stamp === stamp ? known.digest : digestOf(skill.folder, files)
      digests.set(skill, { stamp, digest })
      return digest
    } catch {
      // It has grown past the limits or cannot be read; `grant` says which.
      return undefined
    }
  }

  return {
    of(skill) {
      const record = store.read().trusted[skill.folder]
      if (!record) return 'none'
      if (record.digest !== currentDigest(skill)) return 'changed'
      return record.unconfined ? 'unconfined' : 'trusted'
    },
    grant(skill, unconfined) {
      const digest = digestOf(skill.folder, filesOf(skill.folder))
      return store.update(({ trusted }) => {
        trusted[skill.folder] = { digest, unconfined }
      })
    },
    revoke: (skill) =>
      store.update(({ trusted }) => {
        delete trusted[skill.folder]
      }),
    problem: () => store.problem(),
  }
}

const MAX_FILES = 2000
const MAX_BYTES = 32 * 1024 * 1024

function filesOf(root: string): string[] {
  const files: string[] = []
  const folders = [root]
  for (const folder of folders) {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const list = entry.isDirectory() ? folders : files
      list.push(join(folder, entry.name))
    }
    if (files.length + folders.length > MAX_FILES) throw new Error(`${root} holds more than ${MAX_FILES} files`)
  }
  return files.sort()
}

function digestOf(root: string, files: readonly string[]): string {
  const digest = createHash('sha256')
  let bytes = 0
  for (const path of files) {
    const stats = lstatSync(path)
    bytes += stats.size
    if (bytes > MAX_BYTES) throw new Error(`${root} holds more than 32 MiB`)
    if (stats.isSymbolicLink() && !isWithin(root, realPath(path)))
      throw new Error(`${path} is a link that leaves the skill's folder`)
    const content = stats.isFile() ? hash('sha256', readFileSync(path)) : stats.isSymbolicLink() && [readlinkSync(path)]
    digest.update(JSON.stringify([relative(root, path), content]))
  }
  return digest.digest('hex')
}
