import { readFileSync, statSync } from 'node:fs'
import { mkdir, mkdtemp, rmdir } from 'node:fs/promises'
import { dirname } from 'node:path'
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { causeOf, textOfError, UserError } from './errors.ts'
import { messages } from './locales/index.ts'
import { joinText, type Text } from './report.ts'

/**
 * A regular file's text, without BOM and with `\n` line ends. It is UTF-8 unless a BOM says UTF-16, as Windows
 * PowerShell writes it. Throws the cause when it is unfit or past `maxBytes`.
 */
export function readText(path: string, maxBytes: number): string {
  const stats = statSync(path)
  if (!stats.isFile()) throw new UserError(messages.notRegularFile)
  if (stats.size > maxBytes) throw new UserError(messages.fileTooLarge(stats.size, maxBytes))
  const bytes = readFileSync(path)
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes).replaceAll('\r\n', '\n')
  } catch {
    throw new UserError(messages.notUtf8)
  }
}

/** A missing file has neither a value nor a problem. */
export interface FileState<Value> {
  value?: Value
  problem?: string
  /** The same problem, in both languages where its error has them. */
  problemText?: Text
}

/** A reader cheap enough for every step: one `stat`, and a new parse only when the file has changed. */
export function watchFile<Value>(
  path: string,
  maxBytes: number,
  parse: (text: string) => Value,
): () => FileState<Value> {
  return watchPath(path, () => parse(readText(path, maxBytes)))
}

/** Calls `load` when the file or folder at `path` has changed. Until then it returns the same object. */
export function watchPath<Value>(path: string, load: () => Value): () => FileState<Value> {
  let stamp: string | undefined
  let state: FileState<Value> = {}
  return () => {
    const current = stampOf(path)
    if (current === stamp) return state
    stamp = current
    try {
      state = current === undefined ? {} : { value: load() }
    } catch (error) {
      state = { problem: `${path}: ${causeOf(error)}`, problemText: joinText([path, textOfError(error)], ': ') }
    }
    return state
  }
}

/** Changes whenever the file is written, replaced, made or removed. */
export function stampOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`
  } catch (error) {
    return causeOf(error)
  }
}

/** Replaces a file whole or not at all, making its folder if need be. */
export async function writeAtomic(path: string, data: string | Uint8Array, mode = 0o600): Promise<void> {
  const { writeFile } = await import('atomically')
  await writeFile(path, data, { mode })
}

/** A holder refreshes its lock; one that has been silent this long was killed. */
const STALE_LOCK_MS = 5000

/** The lock takes any failure for a busy lock and keeps trying, so a read-only or full disk is found out first. */
async function requireWritable(path: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 })
    await rmdir(await mkdtemp(`${path}.`))
  } catch (error) {
    throw new UserError(messages.cannotWrite(dirname(path), (error as NodeJS.ErrnoException).code ?? causeOf(error)))
  }
}

/** Runs `work` while no other process or caller holds the lock on `path`. */
export async function withLock<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  const { lock } = await import('proper-lockfile')
  await requireWritable(path)
  const release = await lock(path, {
    realpath: false,
    stale: STALE_LOCK_MS,
    retries: { retries: 300, minTimeout: 5, maxTimeout: 100, randomize: true },
    // The default throws from a timer, which would take the host down. The release below reports it.
    onCompromised: () => {},
  })
  try {
    return await work()
  } finally {
    await release()
  }
}
