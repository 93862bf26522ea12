import { hash } from 'node:crypto'
import { existsSync, statSync } from 'node:fs'
import { readdir, readFile, rm } from 'node:fs/promises'
import { basename, dirname, join, relative } from 'node:path'
import { z } from 'zod'
import { watchFile, withLock, writeAtomic } from './files.ts'

/** Contents by path inside the folder. */
type Files = Map<string, Buffer>

const MARKER = '.dsh-lean.json'
/** A file manager leaves the others in any folder that it shows. */
const NOT_CONTENT = new Set([MARKER, '.DS_Store', 'Thumbs.db', 'desktop.ini'])
const MAX_MARKER_BYTES = 4 * 1024 * 1024

const Marker = z.object({
  version: z.literal(1),
  owner: z.string(),
  /** The digests that each file may have: two while a write is under way, so that a crash is not taken for an edit. */
  files: z.record(z.string(), z.array(z.string())),
  /** What the files were built from. Absent while a write is under way. */
  stamp: z.string().optional(),
})
type Marker = z.infer<typeof Marker>

/** A BOM or CRLF, which an editor or git adds unasked, is not an edit. */
export const digest = (data: Buffer): string =>
  hash('sha256', data.toString('latin1').replace(/^\xEF\xBB\xBF|\r(?=\n)/g, ''))

/** A script stays one that can be run. */
const modeOf = (data: Buffer) => (data.toString('latin1', 0, 2) === '#!' ? 0o700 : 0o600)

const outdated = (present: Files, files: Files) => [...files].filter(([path, data]) => !present.get(path)?.equals(data))

export async function readFolder(folder: string): Promise<Files> {
  const files: Files = new Map()
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name)
    if (NOT_CONTENT.has(entry.name) || !statSync(path, { throwIfNoEntry: false })?.isFile()) continue
    files.set(relative(folder, path), await readFile(path))
  }
  return files
}

interface Contents {
  present: Files
  ours: Marker['files']
  stamp?: string
}

/** The folder's files and marker, unless it is someone else's or one of our files was edited. */
async function inspect(folder: string, owner: string): Promise<Contents | undefined> {
  const present: Files = existsSync(folder) ? await readFolder(folder) : new Map<string, Buffer>()
  const marker = watchFile(join(folder, MARKER), MAX_MARKER_BYTES, (text) => Marker.parse(JSON.parse(text)))().value
  if (marker?.owner !== owner) return present.size === 0 ? { present, ours: {} } : undefined
  const edited = [...present].some(([path, data]) => marker.files[path]?.includes(digest(data)) === false)
  return edited ? undefined : { present, ours: marker.files, stamp: marker.stamp }
}

/** The lock sits beside the folder under a dotted name, which the host does not take for a preset. */
const lockOf = (folder: string) => join(dirname(folder), `.${basename(folder)}`)

/**
 * Makes the folder hold what `build` returns, touching only what differs. Returns false, and writes nothing, if that
 * would overwrite a person's work. `build` is not called while the folder is whole and was written with this `stamp`.
 */
export async function writeManagedFolder(
  folder: string,
  owner: string,
  build: () => Files,
  stamp?: string,
): Promise<boolean> {
  // Without the lock this may catch another writer halfway, so it can only find that there is nothing to do.
  const before = await inspect(folder, owner).catch(() => undefined)
  const sameStamp = before !== undefined && before.stamp === stamp
  if (sameStamp && stamp && Object.keys(before.ours).every((path) => before.present.has(path))) return true
  const files = build()
  if (sameStamp && Object.keys(before.ours).length === files.size && outdated(before.present, files).length === 0) {
    return true
  }

  return withLock(lockOf(folder), async () => {
    const state = await inspect(folder, owner)
    if (!state || [...files.keys()].some((path) => state.present.has(path) && !state.ours[path])) return false
    const mark = (marker: Pick<Marker, 'files' | 'stamp'>) =>
      writeAtomic(join(folder, MARKER), JSON.stringify({ version: 1, owner, ...marker } satisfies Marker))
    const digestsWith = (old: Marker['files']) =>
      Object.fromEntries([...files].map(([path, data]) => [path, [digest(data), ...(old[path] ?? [])]]))

    await mark({ files: { ...state.ours, ...digestsWith(state.ours) } })
    for (const [path, data] of outdated(state.present, files)) await writeAtomic(join(folder, path), data, modeOf(data))
    for (const path of state.present.keys()) {
      if (state.ours[path] && !files.has(path)) await rm(join(folder, path))
    }
    await mark({ files: digestsWith({}), stamp })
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
