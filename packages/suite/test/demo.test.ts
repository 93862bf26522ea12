import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, chmodSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import {
  connect,
  createHome,
  DSH_BIN,
  type Home,
  lastResult,
  startModel,
  toolNames,
  writeFiles,
} from '@dsh-lean/testkit'
import { beforeAll, expect, onTestFinished, test } from 'vitest'

// The second test starts again in the home of the first.
let home: Home
beforeAll(async () => {
  home = await createHome()
  return () => home.remove()
})

async function startDemo(env = {}) {
  const child = spawn(process.execPath, [join(import.meta.dirname, '../src/demo/main.ts'), home.root], {
    env: { ...process.env, DEEPSEEK_API_KEY: '', ...env },
  })
  onTestFinished(async () => {
    if (child.exitCode !== null || child.signalCode !== null) return
    // Windows has no signal on which the demo could stop its host.
    if (process.platform === 'win32') execFileSync('taskkill', ['/pid', String(child.pid), '/t', '/f'])
    else child.kill()
    await once(child, 'exit')
  })
  let printed = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (printed += chunk))
  await expect.poll(() => printed, { timeout: 100_000 }).toContain('Ctrl+C')

  const api = await connect(/http:\S+/.exec(printed)![0])
  onTestFinished(() => api.close())
  const { sessionId } = await api.call('session/create', { request: { cwd: home.workspace } })
  let log = ''
  api.stream(
    'session/follow',
    { request: { address: { kind: 'session', sessionId } } },
    (item) => (log += JSON.stringify(item)),
    () => {},
  )
  const content = [{ type: 'text', text: 'Show me around' }]
  await api.call('session/prompt', { request: { sessionId, requestId: crypto.randomUUID(), mode: 'queue', content } })
  return { printed, log: () => log }
}

test('without a key, a labelled offline model finds and calls a tool, compares sizes and titles the session', async () => {
  const { printed, log } = await startDemo()
  expect(printed).toContain('offline and scripted')
  await expect.poll(log).toMatch(/Offline scripted model.*\*\*[12],\d{3} tokens\*\*.*\*\*3\d,\d{3}\*\*.*That is all/)
  await expect.poll(log).toMatch(/"type":"session\/title"[^}]*"title":"Show me around"[^}]*"kind":"provider"/)
  expect(log()).toContain('Tried dsh-lean')
  expect(log()).not.toContain('"isError":true')
})

test("with a key, the user's own dsh talks to the DeepSeek address, and their config is kept", async () => {
  const model = await startModel()
  onTestFinished(() => model.stop())
  const requests = model.on('Show me around', [{ tool: 'mc_call', args: { name: 'job_list' } }])
  const patch = join(home.dshHome, 'profiles/web/cordis.patch.yml')
  appendFileSync(patch, '- { id: ask-powerful, config: { maxFiles: 3 } }\n')

  const own = join(home.root, 'own/node_modules/@deepseek-ai/dsh')
  writeFiles(own, {
    'package.json': JSON.stringify({ name: '@deepseek-ai/dsh', version: '0.9.0', bin: { dsh: 'lib/bin.js' } }),
    'lib/bin.js': `process.argv[1] = ${JSON.stringify(DSH_BIN)}; require('node:module').runMain()`,
    dsh: `#!/bin/sh\nexec node "${own}/lib/bin.js" "$@"\n`,
    'dsh.cmd': `node "${own}/lib/bin.js" %*`,
  })
  chmodSync(join(own, 'dsh'), 0o755)

  const loopback = { DEEPSEEK_BASE_URL: model.url, DEEPSEEK_SEARCH_BASE_URL: model.url, DSH_TELEMETRY_MODE: 'DISABLED' }
  const { printed } = await startDemo({
    DEEPSEEK_API_KEY: 'scripted',
    PATH: own + delimiter + process.env.PATH,
    ...loopback,
  })
  expect(printed).toContain('into DSH 0.9.0')
  await expect.poll(() => requests.length).toBe(2)
  expect(toolNames(requests[0])).not.toContain('workflow')
  expect(lastResult(requests[1])).toContain('no background jobs')
  expect(readFileSync(patch, 'utf8')).toContain('maxFiles: 3')
})
