import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createHome, lastResult, startModel, toolNames } from '@dsh-lean/testkit'
import { expect, onTestFinished, test } from 'vitest'
import { connect } from '../src/api.ts'

async function newHome() {
  const home = await createHome()
  onTestFinished(() => home.remove())
  return home
}

async function startDemo(home, env = {}) {
  const child = spawn(process.execPath, [join(import.meta.dirname, '../src/demo/main.ts'), home.root], {
    env: { ...process.env, DEEPSEEK_API_KEY: '', ...env },
  })
  async function stop() {
    if (child.exitCode !== null || child.signalCode !== null) return
    // Windows has no signal on which the demo could stop its host.
    if (process.platform === 'win32') execFileSync('taskkill', ['/pid', String(child.pid), '/t', '/f'])
    else child.kill()
    await once(child, 'exit')
  }
  onTestFinished(stop)
  let printed = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (printed += chunk))
  await expect.poll(() => printed, { timeout: 100_000 }).toContain('Ctrl+C')

  const api = await connect(/http:\S+/.exec(printed)![0])
  const { sessionId } = await api.rpc('session.create', { cwd: home.workspace })
  await api.rpc('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text: 'hello' }] })
  return { printed, stop, history: async () => JSON.stringify(await api.rpc('session.history', { sessionId })) }
}

test('without a key, a labelled offline model discovers, calls and compares sizes', async () => {
  const { printed, history } = await startDemo(await newHome())
  expect(printed).toContain('offline and scripted')
  await expect.poll(history).toContain('the cache held')
  expect(await history()).toMatch(/Offline scripted model.*\*\*[12],\d{3} tokens\*\*.*\*\*3\d,\d{3}\*\*/)
  expect(await history()).not.toContain('"isError":true')
})

test('with a key, the host talks to the DeepSeek address', async () => {
  const model = await startModel()
  onTestFinished(() => model.stop())
  const requests = model.on('hello', [{ tool: 'mc_call', args: { name: 'job_list' } }])
  const loopback = { DEEPSEEK_BASE_URL: model.url, DEEPSEEK_SEARCH_BASE_URL: model.url, DSH_TELEMETRY_MODE: 'DISABLED' }
  await startDemo(await newHome(), { DEEPSEEK_API_KEY: 'scripted', ...loopback })
  await expect.poll(() => requests.length).toBe(2)
  expect(toolNames(requests[0])).not.toContain('workflow')
  expect(lastResult(requests[1])).toContain('no background jobs')
})

test("a second start keeps the user's config, and gives calls new ids", async () => {
  const home = await newHome()
  const patch = join(home.dshHome, 'profiles/web/cordis.patch.yml')
  const callIds = []
  for (const start of [1, 2]) {
    const { history, stop } = await startDemo(home)
    await expect.poll(history).toContain('the cache held')
    callIds.push(...new Set((await history()).match(/call_[\w-]+/g)))
    await stop()
    if (start === 1) appendFileSync(patch, '- { id: ask-powerful, config: { maxFiles: 3 } }\n')
  }
  expect(readFileSync(patch, 'utf8')).toContain('maxFiles: 3')
  expect(new Set(callIds).size).toBe(4)
})
