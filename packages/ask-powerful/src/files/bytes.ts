import { open, stat } from 'node:fs/promises'
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import type { Stream } from './window.ts'

/** Reads up to `length` bytes of a file. */
export type ReadBytes = (offset: number, length: number) => Promise<Uint8Array>

const BLOCK_BYTES = 256 * 1024
const NEWLINE = 0x0a

const LARGE_BYTES = 8 * 1024 * 1024

/** A direct reader, if the file is large and on this machine. The host's file system opens a stream for each read. */
export async function localReader(path: string, size: number, signal: AbortSignal): Promise<ReadBytes | undefined> {
  if (size < LARGE_BYTES || (await stat(path).catch(() => undefined))?.size !== size) return undefined
  return async (offset, length) => {
    signal.throwIfAborted()
    const file = await open(path)
    const reading = file.read(Buffer.allocUnsafe(length), 0, length, offset)
    const { buffer, bytesRead } = await reading.finally(() => file.close())
    return buffer.subarray(0, bytesRead)
  }
}

/** Text is UTF-8 unless its BOM says UTF-16. */
export const decoderFor = (opening: Uint8Array): TextDecoder =>
  new TextDecoder(getBOMEncoding(opening) ?? 'utf-8', { fatal: true })

/** A file's text from shortly before `line`. */
export async function streamFrom(read: ReadBytes, line: number): Promise<Stream> {
  const decoder = decoderFor(await read(0, 3))
  const { offset, skipped } = line > 1 && decoder.encoding === 'utf-8' ? await blockBefore(read, line) : START

  async function* chunks() {
    for (let at = offset, isLast = false; !isLast; at += BLOCK_BYTES) {
      const block = await read(at, BLOCK_BYTES)
      isLast = block.length < BLOCK_BYTES
      yield decoder.decode(block, { stream: !isLast })
    }
  }
  return { skipped, chunks: chunks() }
}

const START = { offset: 0, skipped: 0 }

/**
 * Counts line ends without decoding, which would leave over 100 MB of garbage on the way through a long log.
 * It stops a whole block short of the line, so that the search for secrets has its margin.
 */
async function blockBefore(read: ReadBytes, line: number): Promise<typeof START> {
  let previous = START
  for (let [offset, skipped] = [0, 0]; ; offset += BLOCK_BYTES) {
    const bytes = await read(offset, BLOCK_BYTES)
    // A Buffer searches many times faster than a plain array of bytes.
    const block = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
    const current = { offset: offset + block.findIndex(startsCharacter), skipped }
    for (let at = block.indexOf(NEWLINE); at >= 0; at = block.indexOf(NEWLINE, at + 1)) skipped += 1
    if (skipped >= line - 1 || block.length < BLOCK_BYTES) return previous
    previous = current
  }
}

const startsCharacter = (byte: number) => (byte & 0b1100_0000) !== 0b1000_0000
