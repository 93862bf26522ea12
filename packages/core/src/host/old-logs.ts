// DSH refuses to migrate an old session's log if a message in it has a source kind that DSH does not know.
// Release 0.1.0 gave its notes such kinds, so they are rewritten as the `plugin` kind of that log format.
import { constants as files, existsSync } from 'node:fs'
import { copyFile, glob, readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib'
import { z } from 'zod'
import { causeOf } from '../errors.ts'
import { watchFile, withLock, writeAtomic } from '../files.ts'
import { dshHome } from './paths.ts'
import type { Context } from './types.ts'

const OLD_KIND = /"kind":"(?:max-compact|ponytail-rules|ponytail-stop|skill-actions)"/
/** Formats 0 to 2. From format 3 on, DSH migrates any kind. */
const OLD_LOGS = '*/*/session{,.v1,.v2}.jsonl{,.zstd}'
const BACKUP_SUFFIX = '.before-dsh-lean-repair'

const Checked = z.object({ version: z.literal(1), checkedAt: z.number() })

/** Repairs the logs that changed since the last look, each beside a copy of its original. Returns what went wrong. */
export async function repairOldLogs(ctx: Context): Promise<string[]> {
  const root = ctx.get('sessionPersistence')?.root ?? join(dshHome(ctx), 'sessions')
  const record = join(dshHome(ctx), 'dsh-lean', 'log-repair.json')
  const checkedAt = watchFile(record, 1024, (text) => Checked.parse(JSON.parse(text)).checkedAt)().value ?? 0
  const now = Date.now()
  const unchecked: string[] = []
  for await (const name of glob(OLD_LOGS, { cwd: root })) {
    if ((await stat(join(root, name))).ctimeMs >= checkedAt) unchecked.push(join(root, name))
  }
  if (unchecked.length === 0) return []

  return withLock(record, async () => {
    const problems: string[] = []
    for (const path of unchecked) await repairLog(path).catch((error) => problems.push(`${path}: ${causeOf(error)}`))
    if (problems.length === 0) await writeAtomic(record, JSON.stringify({ version: 1, checkedAt: now }))
    return problems
  })
}

/** The lines of a session's log, compressed or not. */
export async function readLogLines(path: string): Promise<string[]> {
  const bytes = await readFile(path)
  // What follows the last line end was cut short by a crash, and the host drops it too.
  return (path.endsWith('.zstd') ? decompress(bytes) : bytes).toString().split('\n').slice(0, -1)
}

async function repairLog(path: string): Promise<void> {
  const isCompressed = path.endsWith('.zstd')
  const lines = await readLogLines(path)
  const repaired = lines.map(repairLine)
  if (repaired.every((line, index) => line === lines[index])) return

  // The host expects the header in a frame of its own.
  const parts = [repaired.slice(0, 1), repaired.slice(1)].map((part) => Buffer.from(`${part.join('\n')}\n`))
  const frame = (part: Buffer) => zstdCompressSync(part, { params: { [constants.ZSTD_c_checksumFlag]: 1 } })
  if (!existsSync(path + BACKUP_SUFFIX)) await copyFile(path, path + BACKUP_SUFFIX, files.COPYFILE_EXCL)
  await writeAtomic(path, Buffer.concat(isCompressed ? parts.map(frame) : parts))
}

/** The host appends a frame for each batch of events, and Node reads one frame a call. */
function decompress(bytes: Buffer): Buffer {
  const frames: Buffer[] = []
  for (let offset = 0; offset < bytes.length;) {
    const options = { info: true, finishFlush: constants.ZSTD_e_flush }
    const { buffer, engine } = zstdDecompressSync(bytes.subarray(offset), options) as unknown as {
      buffer: Buffer
      engine: { bytesWritten: number }
    }
    frames.push(buffer)
    offset += engine.bytesWritten
  }
  return Buffer.concat(frames)
}

function repairLine(line: string): string {
  if (!OLD_KIND.test(line)) return line
  const event = JSON.parse(line) as { type: string; data: { source?: OldSource } }
  const source = event.type === 'user/message' ? event.data.source : undefined
  if (!source || !OLD_KIND.test(`"kind":"${source.kind}"`)) return line
  return JSON.stringify({ ...event, data: { ...event.data, source: asPluginSource(source) } })
}

interface OldSource {
  kind: string
  summary: string
  topics?: string[]
}

/** That format allows a plugin no field of its own, so a note's topics become the names of `sections`. */
function asPluginSource({ kind: plugin, summary, topics = [] }: OldSource): object {
  if (topics.length === 0) return { kind: 'plugin', plugin, form: 'notice', summary }
  return { kind: 'plugin', plugin, form: 'snapshot', sections: topics.map((name) => ({ name, text: summary })) }
}
