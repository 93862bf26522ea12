import { chmodSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { writeFiles } from '@dsh-lean/testkit'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { saveDefaultMode } from '../src/level/upstream.ts'
import { addMissing, packagedFiles, writeState } from '../src/project/write.ts'
import { read } from './support.ts'

let root: string
let folder: string
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'dsh-lean-'))
  folder = join(root, '.ponytail')
})
afterEach(() => rmSync(root, { recursive: true }))

const NOBODY = 65_534

/** Permissions do not bind root, so this process gives that up while `work` runs. */
async function whileReadOnly(work: () => unknown) {
  chmodSync(root, 0o755)
  chmodSync(folder, 0o555)
  const isRoot = process.geteuid?.() === 0
  if (isRoot) process.seteuid?.(NOBODY)
  try {
    await work()
  } finally {
    if (isRoot) process.seteuid?.(0)
    chmodSync(folder, 0o755)
  }
}

describe.runIf(process.platform !== 'win32')('a read-only folder', () => {
  test('of a project gets a clear error and keeps its state', async () => {
    writeFiles(folder, { state: 'full\n' })
    await expect(whileReadOnly(() => writeState(folder, 'lite'))).rejects.toThrow(
      `Cannot write ${join(folder, 'state')}: the project is read-only.`,
    )
    expect([readdirSync(folder), read(folder, 'state')]).toEqual([['state'], 'full\n'])
  })

  test('of settings is not taken for a busy lock', async () => {
    const path = join(folder, 'config.json')
    await saveDefaultMode(path, 'full')
    await expect(whileReadOnly(() => saveDefaultMode(path, 'lite'))).rejects.toThrow(
      `Nothing was saved: ${folder} cannot be written (EACCES).`,
    )
    expect(JSON.parse(read(path))).toEqual({ defaultMode: 'full' })
  })
})

test('a failed write leaves no draft behind', () => {
  mkdirSync(join(folder, 'state'), { recursive: true })
  expect(() => writeState(folder, 'lite')).toThrow('Cannot write')
  expect(readdirSync(folder)).toEqual(['state'])
})

test('nothing is written through a linked folder', () => {
  const elsewhere = join(root, 'elsewhere')
  mkdirSync(elsewhere)
  symlinkSync(elsewhere, folder, 'junction')
  expect(() => writeState(folder, 'lite')).toThrow(`${folder} is a symbolic link`)

  const second = join(root, 'second')
  mkdirSync(second)
  symlinkSync(elsewhere, join(second, 'skills'), 'junction')
  expect(() => addMissing(second, packagedFiles(false))).toThrow(`${join(second, 'skills')} is a symbolic link`)
  expect(readdirSync(elsewhere)).toEqual([])
})
