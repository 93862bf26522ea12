import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmdirSync, rmSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { ancestry, type Context, openStore } from '@dsh-lean/core/internal'
import { z } from 'zod'
import { PLUGIN } from '../names.ts'

/** Puts skills on the disk and takes them off again, whole or not at all. */
export interface Installer {
  /** Makes the folder `path`, which `fill` writes under a hidden name first. */
  add(path: string, fill: (draft: string) => void): Promise<void>
  /** Moves a skill to the folder of removed skills, and returns its place there. */
  remove(path: string): Promise<string>
}

const Created = z.strictObject({ folders: z.array(z.string()).default([]) })

export function openInstaller(ctx: Context, home: string): Installer {
  // An empty `.ponytail/` switches ponytail-rules on, so one that was made only to hold a skill must go with it.
  const store = openStore(ctx, { plugin: `${PLUGIN}.created`, version: 1, schema: Created })

  return {
    async add(path, fill) {
      const missing = ancestry(dirname(path)).filter((folder) => !existsSync(folder))
      if (missing.length > 0) {
        await store.update((created) => {
          created.folders = [...created.folders.filter(existsSync), ...missing]
        })
      }
      const draft = join(dirname(path), `.${basename(path)}.${process.pid}`)
      try {
        mkdirSync(draft, { recursive: true })
        fill(draft)
        renameSync(draft, path)
      } catch (error) {
        rmSync(draft, { recursive: true, force: true })
        removeEmpty(missing)
        throw error
      }
    },
    async remove(path) {
      const bin = join(home, 'removed')
      mkdirSync(bin, { recursive: true })
      const kept = join(mkdtempSync(join(bin, `${new Date().toLocaleDateString('sv')}-`)), basename(path))
      // The project may be on another disk, where a rename fails.
      cpSync(path, kept, { recursive: true, verbatimSymlinks: true })
      rmSync(path, { recursive: true })
      removeEmpty(ancestry(dirname(path)).filter((folder) => store.read().folders.includes(folder)))
      await store.update((created) => {
        created.folders = created.folders.filter(existsSync)
      })
      return kept
    },
  }
}

/** `folders` has the innermost first. */
function removeEmpty(folders: string[]): void {
  for (const folder of folders) if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder)
}
