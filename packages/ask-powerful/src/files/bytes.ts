import { isAscii } from 'node:buffer'
import { open, stat } from 'node:fs/promises'
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import type { Stream } from './window.ts'

/** Reads up to `length` bytes of a file. It may put them in `scratch`, which must have room for them. */
export type ReadBytes = (offset: number, length: number, scratch?: Uint8Array) => Promise<Uint8Array>

const BLOCK_BYTES = 256 * 1024
const MAX_READ_BYTES = 16 * BLOCK_BYTES
const NEWLINE = 0x0a

const LARGE_BYTES = 8 * 1024 * 1024

/** A direct reader, if the file is large and on this machine. The host's file system opens a stream for each read. */
export async function localReader(path: string, size: number, signal: AbortSignal): Promise<ReadBytes | undefined> {
  if (size < LARGE_BYTES || (await stat(path).catch(() => undefined))?.size !== size) return undefined
  return async (offset, length, scratch = Buffer.allocUnsafe(length)) => {
    signal.throwIfAborted()
    const file = await open(path)
    const reading = file.read(scratch, 0, length, offset)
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

  const isPlain = (block: Buffer) => decoder.encoding === 'utf-8' && !block.includes(NEWLINE) && isAscii(block)

  async function* chunks(isCounting: () => boolean) {
    for await (const block of blocksFrom(read, offset)) {
      const stream = block.length === BLOCK_BYTES
      if (stream && isCounting() && isPlain(block)) {
        // Its ends are decoded, since they settle a character or a CRLF that is split between blocks.
        yield BLOCK_BYTES - 2
        yield decoder.decode(Uint8Array.of(block.readUInt8(0), block.readUInt8(BLOCK_BYTES - 1)), { stream })
      } else yield decoder.decode(block, { stream })
    }
  }
  return { skipped, chunks }
}

/** The last block is short, and each is good only until the next. Reads grow, so that a long way takes few of them. */
async function* blocksFrom(read: ReadBytes, offset: number): AsyncIterable<Buffer> {
  let scratch: Buffer | undefined
  for (let at = offset, size = BLOCK_BYTES; ; at += size, size = Math.min(4 * size, MAX_READ_BYTES)) {
    if (scratch?.length !== size) scratch = Buffer.allocUnsafe(size)
    const bytes = await read(at, size, scratch)
    // A Buffer searches many times faster than a plain array of bytes.
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
    for (let start = 0; start < size; start += BLOCK_BYTES) {
      const block = buffer.subarray(start, start + BLOCK_BYTES)
      yield block
      if (block.length < BLOCK_BYTES) return
    }
  }
}

const START = { offset: 0, skipped: 0 }

/**
 * Counts line ends without decoding, which would leave over 100 MB of garbage on the way through a long log.
 * It stops a whole block short of the line, so that the search for secrets has its margin.
 */
async function blockBefore(read: ReadBytes, line: number): Promise<typeof START> {
  let previous = START
  let [offset, skipped] = [0, 0]
  for await (const block of blocksFrom(read, 0)) {
    const current = { offset: offset + block.findIndex(startsCharacter), skipped }
    for (let at = block.indexOf(NEWLINE); at >= 0; at = block.indexOf(NEWLINE, at + 1)) skipped += 1
    if (skipped >= line - 1 || block.length < BLOCK_BYTES) break
    previous = current
    offset += BLOCK_BYTES
  }
  return previous
}

const startsCharacter = (byte: number) => (byte & 0b1100_0000) !== 0b1000_0000
