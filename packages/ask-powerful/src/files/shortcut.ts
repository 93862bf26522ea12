import { createReadStream } from 'node:fs'
import { open, stat } from 'node:fs/promises'
import type { Stream } from './window.ts'

const WORTHWHILE_BYTES = 8 * 1024 * 1024
const BLOCK_BYTES = 256 * 1024
const NEWLINE = 0x0a

/**
 * A large file's text from shortly before `line`, if the file is on this machine. The host's file system cannot seek:
 * it decodes all that it passes, which leaves over 100 MB of garbage on the way through a long log.
 */
export async function shortcutTo(
  line: number,
  { path, size = 0 }: { path: string; size?: number },
  signal: AbortSignal,
): Promise<Stream | undefined> {
  if (line === 1 || size < WORTHWHILE_BYTES) return undefined
  const local = await stat(path).catch(() => undefined)
  if (local?.size !== size) return undefined
  const { offset, skipped } = await blockBefore(line, path, signal)
  return offset === 0 ? undefined : { skipped, chunks: decode(path, offset, signal) }
}

/** Stops a whole block short of the line, so that the search for secrets has its margin. */
async function blockBefore(line: number, path: string, signal: AbortSignal) {
  const file = await open(path)
  const buffer = Buffer.allocUnsafe(BLOCK_BYTES)
  let previous = { offset: 0, skipped: 0 }
  try {
    for (let [offset, skipped] = [0, 0]; ; offset += BLOCK_BYTES) {
      signal.throwIfAborted()
      const block = buffer.subarray(0, (await file.read(buffer, 0, BLOCK_BYTES, offset)).bytesRead)
      const current = { offset: offset + block.findIndex(startsCharacter), skipped }
      for (let at = block.indexOf(NEWLINE); at >= 0; at = block.indexOf(NEWLINE, at + 1)) skipped += 1
      if (skipped >= line - 1 || block.length < BLOCK_BYTES) return previous
      previous = current
    }
  } finally {
    await file.close()
  }
}

const startsCharacter = (byte: number) => (byte & 0b1100_0000) !== 0b1000_0000

async function* decode(path: string, start: number, signal: AbortSignal): AsyncIterable<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true })
  for await (const bytes of createReadStream(path, { start, signal })) {
    yield decoder.decode(bytes as Buffer, { stream: true })
  }
}
