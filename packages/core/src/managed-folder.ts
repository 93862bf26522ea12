import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { readdir, readFile, rm } from 'node:fs/promises'
import { basename, dirname, join, relative } from 'node:path'
import { z } from 'zod'
import { watchFile, withLock, writeAtomic } from './files.ts'

/** Contents by path inside the folder. */
type Files = Map<string, Buffer>

const MARKER = '.dsh-lean.json'
const MAX_MARKER_BYTES = 4 * 1024 * 1024

/** Lists the digests that each file may have: two while a write is under way, so that a crash is not taken for an edit. */
const Marker = z.object({ version: z.literal(1), owner: z.string(), files: z.record(z.string(), z.array(z.string())) })
type Marker = z.infer<typeof Marker>

const digest = (data: Buffer) => hash('sha256', data)

export async function readFolder(folder: string): Promise<Files> {
  const files: Files = new Map()
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name)
    if (entry.isFile() && entry.name !== MARKER) files.set(relative(folder, path), await readFile(path))
  }
  return files
}

/** The folder's files and marker, unless it is someone else's or one of our files was edited. */
async function inspect(folder: string, owner: string): Promise<{ present: Files; ours: Marker['files'] } | undefined> {
  const present: Files = existsSync(folder) ? await readFolder(folder) : new Map<string, Buffer>()
  const marker = watchFile(join(folder, MARKER), MAX_MARKER_BYTES, (text) => Marker.parse(JSON.parse(text)))().value
  if (marker?.owner !== owner) return present.size === 0 ? { present, ours: {} } : undefined
  const edited = [...present].some(([path, data]) => marker.files[path]?.includes(digest(data)) === false)
  return edited ? undefined : { present, ours: marker.files }
}

/** The lock sits beside the folder under a dotted name, which the host does not take for a preset. */
const lockOf = (folder: string) => join(dirname(folder), `.${basename(folder)}`)

/** Makes the folder hold `files`, touching only what differs. Returns false, and writes nothing, if that would overwrite a person's work. */
export async function writeManagedFolder(folder: string, owner: string, files: Files): Promise<boolean> {
  const upToDate = (present: Files, ours: Marker['files']) =>
    Object.keys(ours).length === files.size && [...files].every(([path, data]) => present.get(path)?.equals(data))
  const before = await inspect(folder, owner)
  if (before && upToDate(before.present, before.ours)) return true

  return withLock(lockOf(folder), async () => {
    const state = await inspect(folder, owner)
    if (!state || [...files.keys()].some((path) => state.present.has(path) && !state.ours[path])) return false
    const mark = (digests: Marker['files']) =>
      writeAtomic(join(folder, MARKER), JSON.stringify({ version: 1, owner, files: digests } satisfies Marker))
    const digestsWith = (old: Marker['files']) =>
      Object.fromEntries([...files].map(([path, data]) => [path, [digest(data), ...(old[path] ?? [])]]))

    await mark({ ...state.ours, ...digestsWith(state.ours) })
    for (const [path, data] of files) {
      if (!state.present.get(path)?.equals(data)) await writeAtomic(join(folder, path), data)
    }
    for (const path of state.present.keys()) {
      if (state.ours[path] && !files.has(path)) await rm(join(folder, path))
    }
    await mark(digestsWith({}))
    return true
  })
}

/** Calls `remove` unless the folder holds anything that `owner` did not write. Returns whether it is gone. */
export function removeManagedFolder(folder: string, owner: string, remove: () => Promise<void>): Promise<boolean> {
  return withLock(lockOf(folder), async () => {
    const state = await inspect(folder, owner)
    if (!state || [...state.present.keys()].some((path) => !state.ours[path])) return false
    if (existsSync(folder)) await remove()
    return true
  })
}
