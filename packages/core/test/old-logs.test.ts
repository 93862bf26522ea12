import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { zstdCompressSync, zstdDecompressSync } from 'node:zlib'
import { writeFiles } from '@dsh-lean/testkit'
import { expect, onTestFinished, test } from 'vitest'
import { repairOldLogs } from '../src/host/old-logs.ts'
import { noteTopics } from '../src/note-source.ts'

const line = (value: object) => `${JSON.stringify(value)}\n`
const HEADER = line({ type: 'session', version: 0 })
const NOTE = line({
  type: 'user/message',
  data: { source: { kind: 'skill-actions', form: 'notice', summary: 'Skill a', topics: ['skill:a'] } },
})
const LOOKALIKE = line({ type: 'tool/result', data: { meta: { kind: 'max-compact' } } })

function homeWith(files: Record<string, string | Uint8Array>) {
  const home = mkdtempSync(join(tmpdir(), 'dsh-lean-logs-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  const folder = join(home, 'sessions/project')
  writeFiles(folder, files)
  return { folder, repair: () => repairOldLogs({ get: (name) => (name === 'profileContext' ? { home } : undefined) }) }
}

test('only notes change, and their topics can still be read', async () => {
  const { folder, repair } = homeWith({
    'a/session.v2.jsonl': HEADER + LOOKALIKE + NOTE,
    'b/session.v4.jsonl': HEADER + NOTE,
  })
  expect(await repair()).toEqual([])
  const [header, lookalike, note] = readFileSync(join(folder, 'a/session.v2.jsonl'), 'utf8').split(/(?<=\n)/)
  expect([header, lookalike]).toEqual([HEADER, LOOKALIKE])
  const { kind, plugin, ...rest } = JSON.parse(note).data.source
  expect(noteTopics({ ...rest, kind: `${kind}:${plugin}` }, 'skill-actions')).toEqual(['skill:a'])
  expect(readFileSync(join(folder, 'b/session.v4.jsonl'), 'utf8')).toBe(HEADER + NOTE)
})

test('a log that a crash cut short is repaired, and one that cannot be read is named and left', async () => {
  const frames = [HEADER, NOTE, LOOKALIKE].map((text) => zstdCompressSync(text))
  const { folder, repair } = homeWith({
    'torn/session.jsonl.zstd': Buffer.concat(frames).subarray(0, -9),
    'bad/session.jsonl.zstd': 'not compressed at all',
  })
  expect(await repair()).toEqual([expect.stringContaining(join(folder, 'bad'))])
  expect(zstdDecompressSync(readFileSync(join(folder, 'torn/session.jsonl.zstd'))).toString()).toContain(HEADER)
  expect(existsSync(join(folder, 'torn/session.jsonl.zstd.before-dsh-lean-repair'))).toBe(true)
  expect(readFileSync(join(folder, 'bad/session.jsonl.zstd'), 'utf8')).toBe('not compressed at all')
})
