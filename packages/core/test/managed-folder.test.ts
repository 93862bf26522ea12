import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { writeFiles } from '@dsh-lean/testkit'
import { beforeEach, expect, test, vi } from 'vitest'
import { digest, readFolder, removeManagedFolder, writeManagedFolder } from '../src/managed-folder.ts'

let root, folder
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'dsh-lean-'))
  folder = join(root, 'preset')
  return () => rmSync(root, { recursive: true })
})

const filesOf = (texts) => new Map(Object.entries<string>(texts).map(([path, text]) => [path, Buffer.from(text)]))
const write = (texts, owner = 'us') => writeManagedFolder(folder, owner, () => filesOf(texts))
const remove = () => removeManagedFolder(folder, 'us', () => rm(folder, { recursive: true }))
const contents = async () =>
  Object.fromEntries([...(await readFolder(folder))].map(([path, data]) => [path, String(data)]))

test('follows what it is given, and touches only what differs', async () => {
  await write({ kept: '1', changed: '1', [join('sub', 'dropped')]: '1' })
  const { ino } = statSync(join(folder, 'kept'))
  expect(await write({ kept: '1', changed: '2', added: '2' })).toBe(true)
  expect(await contents()).toEqual({ kept: '1', changed: '2', added: '2' })
  expect(statSync(join(folder, 'kept')).ino).toBe(ino)
})

test('builds again only for a new stamp or a lost file', async () => {
  const build = vi.fn(() => filesOf({ a: '1' }))
  for (const stamp of ['one', 'one', 'two', 'two']) await writeManagedFolder(folder, 'us', build, stamp)
  expect(build).toHaveBeenCalledTimes(2)
  rmSync(join(folder, 'a'))
  await writeManagedFolder(folder, 'us', build, 'two')
  expect(await contents()).toEqual({ a: '1' })
})

test.each([
  ['an edited file', { a: 'mine' }],
  ['a new file of the name that we want', { b: 'mine' }],
  ['an unreadable marker', { '.dsh-lean.json': '{' }],
])('leaves the folder alone after %s', async (_, edit) => {
  await write({ a: '1' })
  writeFiles(folder, edit)
  const before = await contents()
  expect(await write({ a: '2', b: '2' })).toBe(false)
  expect(await remove()).toBe(false)
  expect(await contents()).toEqual(before)
})

test('a file replaced by a link is an edit', async () => {
  await write({ a: '1' })
  writeFiles(root, { dotfile: 'mine' })
  rmSync(join(folder, 'a'))
  symlinkSync(join(root, 'dotfile'), join(folder, 'a'))
  expect(await write({ a: '2' })).toBe(false)
  expect(readFileSync(join(folder, 'a'), 'utf8')).toBe('mine')
})

test('a BOM and CRLF are not an edit', async () => {
  await write({ a: 'one\ntwo\n' })
  writeFiles(folder, { a: '\uFEFFone\r\ntwo\r\n' })
  expect(await write({ a: 'three\n' })).toBe(true)
  expect(await contents()).toEqual({ a: 'three\n' })
})

test("another owner's folder is not taken over", async () => {
  await write({ a: '1' }, 'them')
  expect(await write({ a: '2' })).toBe(false)
})

test('a write that was cut short is finished', async () => {
  const either = ['1', '2'].map((text) => digest(Buffer.from(text)))
  const marker = JSON.stringify({ version: 1, owner: 'us', files: { a: either, b: either } })
  writeFiles(folder, { a: '2', b: '1', '.dsh-lean.json': marker })
  expect(await write({ a: '2', b: '2' })).toBe(true)
  expect(await contents()).toEqual({ a: '2', b: '2' })
})

test('writers at once leave one whole result, which can be removed', async () => {
  const results = await Promise.all(['1', '2', '3', '4'].map((text) => write({ a: text, b: text })))
  expect(results).toEqual([true, true, true, true])
  const { a, b } = await contents()
  expect(a).toBe(b)
  expect(await remove()).toBe(true)
  expect(existsSync(folder)).toBe(false)
})

test("a file manager's own file is not an edit", async () => {
  await write({ a: '1' })
  writeFiles(folder, { '.DS_Store': 'view' })
  expect(await remove()).toBe(true)
})

test.skipIf(process.platform === 'win32')('a script can be run', async () => {
  await write({ script: '#!/bin/sh\n', text: 'words' })
  expect(['script', 'text'].map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o700, 0o600])
})
