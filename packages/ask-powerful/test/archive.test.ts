import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, afterEach, expect, test, vi } from 'vitest'
import { KEPT_DAYS, KEPT_PROMPTS, openArchive } from '../src/store/archive.ts'
import { diskStorage, memoryStorage } from '../src/store/storage.ts'

const root = mkdtempSync(join(tmpdir(), 'ask-powerful-'))
afterAll(() => rmSync(root, { recursive: true }))
afterEach(() => vi.useRealTimers())

const draft = { number: 1, by: 'user' as const, title: 'Why?', text: 'Why?\n', items: [], findings: [] }
const none = new Set<string>()

async function savedIn(name: string) {
  const folder = join(root, name)
  const archive = openArchive(diskStorage(folder))
  const saved = await archive.save('session', draft)
  return { folder, archive, saved, record: join(folder, `${saved.id}.json`) }
}

test('keeps the newest prompts', async () => {
  const archive = openArchive(memoryStorage())
  const ids: string[] = []
  for (let count = 0; count < KEPT_PROMPTS + 3; count += 1) ids.push((await archive.save('session', draft)).id)
  expect(await archive.find('session', none)).toEqual(ids.slice(3))
  expect(await archive.find('another', none)).toEqual([])
})

test('removes old prompts, and no file of anyone else', async () => {
  const { folder, archive } = await savedIn('old')
  writeFileSync(join(folder, 'notes.md'), 'mine')
  const filesAfter = async (days: number) => {
    vi.setSystemTime(Date.now() + days * 24 * 60 * 60 * 1000)
    await archive.prune()
    return readdirSync(folder)
  }
  expect(await filesAfter(KEPT_DAYS - 1)).toHaveLength(3)
  expect(await filesAfter(2)).toEqual(['notes.md'])
})

test('reads a record that was saved again with a BOM and CRLF', async () => {
  const { archive, saved, record } = await savedIn('resaved')
  const pretty = JSON.stringify(JSON.parse(readFileSync(record, 'utf8')), null, 2)
  writeFileSync(record, `\ufeff${pretty.replaceAll('\n', '\r\n')}`)
  expect(await archive.load(saved.id)).toMatchObject(saved)
})

test('names the file and the cause when a record is of another version', async () => {
  const { archive, saved, record } = await savedIn('newer')
  writeFileSync(record, JSON.stringify({ ...draft, version: 3 }))
  await expect(archive.load(saved.id)).rejects.toThrow(`${record}: version is 3`)
})

test('opens a record of version 1', async () => {
  const { archive, saved, record } = await savedIn('older')
  const items = [{ name: 'parser.js', state: 'whole', lines: [1, 1], notes: [], secrets: 2 }]
  writeFileSync(record, JSON.stringify({ version: 1, title: 'Why is it 41?', items, number: 1, by: 'model' }))
  expect(await archive.load(saved.id)).toMatchObject({ title: 'Why is it 41?', items, findings: [], text: draft.text })
})

test('forgets where the findings were once the text has been edited', async () => {
  const { archive, saved } = await savedIn('edited')
  const findings = [{ number: 1, kind: 'key', isRemoved: false, name: 'a', line: 1, start: 0, end: 3 }]
  await archive.rewrite({ ...saved, findings })
  expect((await archive.load(saved.id))?.findings).toEqual(findings)
  writeFileSync(saved.path ?? '', 'But why?\n')
  expect((await archive.load(saved.id))?.findings).toEqual([])
})

test('takes an id, never a path', async () => {
  const { archive, saved } = await savedIn('paths')
  expect(await archive.load(`../paths/${saved.id}`)).toBeNull()
})
