import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join, relative } from 'node:path'
import { promisify } from 'node:util'
import { DSH_BIN, DSH_VERSION, LOOPBACK_ONLY, REPO_ROOT, writeFiles } from '@dsh-lean/testkit'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { JOBS } from '../src/hosts/jobs.ts'
import { locate } from '../src/hosts/locate.ts'

const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'dsh-lean-named-')))
afterAll(() => rmSync(folder, { recursive: true }))

const node = (...args: string[]) =>
  promisify(execFile)(process.execPath, args).then(
    (output) => ({ code: 0, ...output }),
    (failure) => failure,
  )
const checkHost = (...args: string[]) => node(join(import.meta.dirname, '../src/hosts/main.ts'), ...args)

test('the tested host, named by its path, passes every check, in the browser too', { timeout: 400_000 }, async () => {
  const { code, stdout } = await checkHost(DSH_BIN)
  expect(stdout).toContain(`${2 + 2 * JOBS.length} passed, 0 failed.`)
  expect(code).toBe(0)
})

test('a host that does not start fails with its own words, and no plugin is blamed', async () => {
  writeFiles(join(folder, 'broken'), {
    'package.json': JSON.stringify({ name: '@deepseek-ai/dsh', version: '9.0.0', bin: { dsh: 'bin.js' } }),
    'bin.js': 'console.error("needs a newer Node"); process.exit(1)',
  })
  const { code, stdout } = await checkHost(join(folder, 'broken'))
  expect(stdout).toMatch(/^DSH 9\.0\.0.*FAIL +no plugin.*needs a newer Node.*none was checked.*0 passed, 1 failed/s)
  expect(code).toBe(1)
})

test.each([
  [[], 'npm run check-host --'],
  [['./no/such/dsh'], 'does not exist'],
  [[join(REPO_ROOT, 'LICENSE')], 'is not the @deepseek-ai/dsh package'],
])('refuses %j', async (args, message) => {
  expect(await checkHost(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
})

test("finds the host by its script, its project and a package manager's shims", async () => {
  const script = relative(folder, DSH_BIN)
  writeFiles(folder, {
    'dsh.cmd': `@ECHO off\r\n"%_prog%"  "%dp0%\\${script.replaceAll('/', '\\')}" %*\r\n`,
    'by-pnpm': `#!/bin/sh\nexec node  "$basedir/${script}" "$@"\n`,
    'by-hand': `#!/bin/sh\nexec node --import "/some/where.mjs" "${DSH_BIN}" "$@"\n`,
  })
  for (const target of [
    DSH_BIN,
    join(DSH_BIN, '../..'),
    join(DSH_BIN, '../../../../..'),
    'dsh.cmd',
    'by-pnpm',
    'by-hand',
  ]) {
    expect(await locate(target, folder, folder)).toEqual({ version: DSH_VERSION, bin: DSH_BIN })
  }
})

test('a checked host reaches 127.0.0.1 and no other name, not even one for the same server', async () => {
  const server = createServer((_, response) => response.end('reached')).listen(0, '127.0.0.1')
  onTestFinished(() => void server.close())
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  const get = (host: string, ...flags: string[]) =>
    node(
      ...flags,
      '--eval',
      `fetch('http://${host}:${port}').then((r) => r.text(), (e) => e.cause.message).then(console.log)`,
    )
  const guard = ['--import', LOOPBACK_ONLY.href]
  expect((await get('localhost')).stdout).toContain('reached')
  expect((await get('127.0.0.1', ...guard)).stdout).toContain('reached')
  expect((await get('localhost', ...guard)).stdout).toContain('may reach only 127.0.0.1, not localhost')
})
