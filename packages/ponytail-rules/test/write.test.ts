import { chmodSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { writeFiles } from '@dsh-lean/testkit'
import { afterEach, beforeEach, expect, test } from 'vitest'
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

test.runIf(process.platform !== 'win32')('a read-only project gets a clear error and keeps its state', () => {
  writeFiles(folder, { state: 'full\n' })
  chmodSync(root, 0o755)
  chmodSync(folder, 0o555)
  // Permissions do not bind root, so this process gives that up for one call.
  const isRoot = process.geteuid?.() === 0
  if (isRoot) process.seteuid?.(NOBODY)
  try {
    expect(() => writeState(folder, 'lite')).toThrow(`Cannot write ${join(folder, 'state')}: the project is read-only.`)
  } finally {
    if (isRoot) process.seteuid?.(0)
    chmodSync(folder, 0o755)
  }
  expect([readdirSync(folder), read(folder, 'state')]).toEqual([['state'], 'full\n'])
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
