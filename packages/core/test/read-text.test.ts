import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { readText } from '../src/files.ts'

const folder = mkdtempSync(join(tmpdir(), 'dsh-lean-'))
afterAll(() => rmSync(folder, { recursive: true }))

function readBack(bytes: Uint8Array): string {
  writeFileSync(join(folder, 'file'), bytes)
  return readText(join(folder, 'file'), 4096)
}

test('any text reads the same with a BOM and CRLF, in UTF-8 and in both orders of UTF-16', async () => {
  await fc.assert(
    fc.property(fc.array(fc.string({ unit: 'grapheme' })), (lines) => {
      const saved = `\uFEFF${lines.join('\r\n')}`
      const files = [Buffer.from(saved), Buffer.from(saved, 'utf16le'), Buffer.from(saved, 'utf16le').swap16()]
      for (const bytes of files) expect(readBack(bytes)).toBe(lines.join('\n'))
    }),
  )
})

test('a file in GBK is refused rather than garbled', () => {
  expect(() => readBack(Uint8Array.of(0xb9, 0xe6, 0xd4, 0xf2))).toThrow('save it as UTF-8')
})
