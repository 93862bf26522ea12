import { createHash, hash } from 'node:crypto'
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join, relative } from 'node:path'
import {
  type Context,
  isWithin,
  openStore,
  realPath,
  rememberFor,
  rememberLast,
  stampOf,
  type Text,
  UserError,
} from '@dsh-lean/core/internal'
import { z } from 'zod'
import type { Skill } from '../format/skill.ts'
import { messages } from '../locales/index.ts'
import { PLUGIN } from '../names.ts'

/** `changed` was trusted before its files changed. `unconfined` may also run where nothing can confine it. */
export type Trust = 'none' | 'changed' | 'trusted' | 'unconfined'

export interface TrustStore {
  of(skill: Skill): Trust
  /** The digest of the skill's files when it was last trusted. */
  trustedDigest(skill: Skill): string | undefined
  grant(skill: Skill, unconfined: boolean): Promise<void>
  revoke(folder: string): Promise<void>
  problem(): Text | undefined
}

const Stored = z.strictObject({
  trusted: z.record(z.string(), z.strictObject({ digest: z.string(), unconfined: z.boolean() })).default({}),
})

export function openTrust(ctx: Context): TrustStore {
  const store = openStore(ctx, { plugin: PLUGIN, version: 1, schema: Stored })
  return {
    of(skill) {
      const record = store.read().trusted[skill.folder]
      if (!record) return 'none'
      if (record.digest !== currentDigest(skill)) return 'changed'
      return record.unconfined ? 'unconfined' : 'trusted'
    },
    trustedDigest: ({ folder }) => store.read().trusted[folder]?.digest,
    grant({ folder }, unconfined) {
      const digest = digestOf(folder)
      return store.update(({ trusted }) => {
        trusted[folder] = { digest, unconfined }
      })
    },
    revoke: (folder) =>
      store.update(({ trusted }) => {
        delete trusted[folder]
      }),
    problem: () => store.problem(),
  }
}

const digestByStamp = rememberFor(({ folder }: Skill) => rememberLast((_stamp: string) => digestOf(folder)))

/** The digest of a skill's files, which are read again only when one has changed. */
export function currentDigest(skill: Skill): string | undefined {
  try {
    const files = filesOf(skill.folder)
    return digestByStamp(skill)(files.join() + files.map(stampOf).join())
  } catch {
    // It has grown past the limits or cannot be read; `grant` says which.
    return undefined
  }
}

/** Room for the packages that a skill brings in its `.venv` or `node_modules`. */
const MAX_FILES = 20_000
const MAX_MIB = 256

/** Every file and link in a skill's folder. */
export function filesOf(root: string): string[] {
  const files: string[] = []
  const folders = [root]
  for (const folder of folders) {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const list = entry.isDirectory() ? folders : files
      list.push(join(folder, entry.name))
    }
    if (files.length + folders.length > MAX_FILES) throw new UserError(messages.tooManyFiles(root, MAX_FILES))
  }
  return files.sort()
}

/** A virtual environment links to the interpreter that made it. */
const VENV_PYTHON = /^\.venv\/bin\/(python|pypy|𝜋thon)[\d.]*t?$/u

/** Throws if the folder is too large, or if a link would let its code change while its files stay the same. */
export function digestOf(root: string): string {
  const files = filesOf(root).map((path) => ({ path, name: relative(root, path), stats: lstatSync(path) }))
  const bytes = files.reduce((sum, { stats }) => sum + stats.size, 0)
  if (bytes > MAX_MIB * 1024 * 1024) throw new UserError(messages.tooManyBytes(root, MAX_MIB))

  const digest = createHash('sha256')
  for (const { path, name, stats } of files) {
    if (stats.isSymbolicLink() && !isWithin(root, realPath(path)) && !VENV_PYTHON.test(name)) {
      throw new UserError(messages.linkLeavesFolder(path))
    }
    const content = stats.isFile() ? hash('sha256', readFileSync(path)) : stats.isSymbolicLink() && [readlinkSync(path)]
    digest.update(JSON.stringify([name, content]))
  }
  return digest.digest('hex')
}
