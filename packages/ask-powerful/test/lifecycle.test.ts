import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { boot, lastResult, prefixChanges, prefixOf, type Rig, runHeadless } from '@dsh-lean/testkit'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { Config } from '../src/config.ts'
import { call, delegate, gateway, promptOf, statusAfter } from './fixtures/asking.ts'
import { password } from './fixtures/secrets.ts'

const USED_UP = 'has used its 3 escalations'
const layer = (config: object = {}) => ({
  rows: [gateway],
  config: { 'ask-powerful': { maxEscalationsPerSession: 3, ...config } },
})
const throughGateway = { tool: 'gateway', args: { name: call().tool, arguments: call().args } }

describe('on the web profile', () => {
  let rig: Rig
  beforeAll(async () => {
    rig = await boot({ plugins: ['ask-powerful'], ...layer() })
  })
  afterAll(() => rig.stop())

  test("the quota counts the model's prompts by any route, and lasts with them through a restart", async () => {
    const session = await rig.open()
    const { requests } = await session.say('begin', [call()])
    await statusAfter(session, call({ files: [{ path: 'gone.txt' }] }))
    await session.command('/ask-powerful free of charge')
    await delegate(rig, session, call())
    const last = await promptOf(rig, await statusAfter(session, throughGateway))
    await session.command('/compact')
    await rig.restart()

    const resumed = await session.say('once more', [call()])
    expect(resumed.results[0]).toContain(USED_UP)
    expect(prefixChanges([...requests, ...resumed.requests])).toBe(0)
    expect(await promptOf(rig, await session.command('/ask-powerful'))).toEqual(last)
    expect(await session.command('/ask-powerful still free')).toMatch(/^Prompt ready/)
    expect(await statusAfter(await rig.open(), call())).toMatch(/^Prompt ready/)
  })

  test('subagents that ask side by side cannot pass the quota', async () => {
    const session = await rig.open()
    await delegate(rig, session, call(), call(), call(), call(), call())
    expect((await session.command('/ask-powerful --list')).match(/^\d(?= +subagent)/gm)).toEqual(['1', '2', '3'])
  })

  test('a prompt is a file under the DSH home that only its owner can read', async () => {
    const { path = '', text } = await promptOf(rig, await (await rig.open()).command('/ask-powerful Why?'))
    expect(dirname(path)).toBe(join(rig.home.dshHome, 'dsh-lean', 'web', 'ask-powerful'))
    expect(readFileSync(path, 'utf8')).toBe(text)
    const modes = [dirname(path), path, path.replace(/md$/, 'json')].map((one) => statSync(one).mode & 0o777)
    expect(modes).toEqual(process.platform === 'win32' ? [0o666, 0o666, 0o666] : [0o700, 0o600, 0o600])
  })

  test('a damaged or deleted file costs that prompt alone', async () => {
    const session = await rig.open()
    const make = async () => (await promptOf(rig, await session.command('/ask-powerful Why?'))).path ?? ''
    const [damaged, kept, deleted] = [(await make()).replace(/md$/, 'json'), await make(), await make()]
    writeFileSync(damaged, '{')
    rmSync(deleted)
    expect(await session.command('/ask-powerful')).toContain(kept)
    expect(await session.command('/ask-powerful --list')).toContain(`${damaged}: `)
    expect(readFileSync(damaged, 'utf8')).toBe('{')
  })

  test('switching it off and on in Plugins keeps its prompts and its quota', async () => {
    const session = await rig.open()
    await session.say('ask three times', [call(), call(), call()])
    const latest = await session.command(`/ask-powerful password=${password}`)
    await rig.switchPlugin('ask-powerful', false)
    await rig.switchPlugin('ask-powerful', true)
    expect(await session.command('/ask-powerful')).toBe(latest)
    expect(await statusAfter(session, call())).toContain(USED_UP)
    const originals = rig.host.api.rpc('dsh-lean/ask-powerful/originals', [(await promptOf(rig, latest)).id, 1])
    await expect(originals).rejects.toThrow('no longer in memory')
    expect(rig.host.complaints()).toEqual([])
  })

  test("the host's credentials file is left out, whatever it is called", async () => {
    const path = join(rig.home.workspace, 'vault.yaml')
    writeFileSync(path, '{}\n', { mode: 0o600 })
    await rig.restart({ meanwhile: () => rig.home.patch({ config: { credentials: { path } } }) })
    const status = await statusAfter(await rig.open(), call({ files: [{ path: 'vault.yaml' }] }))
    expect(status).toContain('Left out vault.yaml: a credential file.')
  })

  test('store: memory writes no prompt, and the quota still outlasts a restart', async () => {
    const folder = join(rig.home.dshHome, 'dsh-lean', 'web', 'ask-powerful')
    rmSync(folder, { recursive: true, force: true })
    await rig.restart({ meanwhile: () => rig.home.patch(layer({ store: ' Memory ' })) })
    const session = await rig.open()
    await session.say('ask thrice', [call(), throughGateway, call()])
    const line = await session.command('/ask-powerful')
    expect((await promptOf(rig, line)).text).toContain('Why does it fail?')
    expect(existsSync(folder)).toBe(false)

    await rig.restart()
    expect(await promptOf(rig, line)).toBeNull()
    expect(await statusAfter(session, call())).toContain(USED_UP)
  })

  test('unloading leaves the stock request, and a session outlives the plugin', async () => {
    const session = await rig.open()
    await statusAfter(session, call())
    await session.command('/ask-powerful')

    const next = async () => (await (await rig.open()).say('hello')).first
    await rig.switchPlugin('ask-powerful', false)
    const unloaded = await next()
    await expect(session.command('/ask-powerful')).rejects.toThrow('no such command')

    await rig.restart({
      async meanwhile() {
        await rig.home.plugin('remove', ['ask-powerful'])
      },
    })
    expect(prefixOf(await next())).toBe(prefixOf(unloaded))
    expect(lastResult((await session.say('go on')).last)).toMatch(/^Prompt ready/)
  })
})

describe('on the headless profile', () => {
  test('the status names the file, for the model to pass on', async () => {
    const { output } = await runHeadless({ plugins: ['ask-powerful'] }, 'ask', [
      call(),
      (request) => {
        const [, path = ''] = /^Prompt ready: (.*\.md) /.exec(lastResult(request)) ?? []
        return `${lastResult(request)}\n${readFileSync(path, 'utf8')}`
      },
    ])
    expect(output).toMatch(/Do not read it; give the user this path and wait\.[^]*Why does it fail\?/)
  })

  test('store: memory is refused, since nobody could get the prompt', async () => {
    const options = { plugins: ['ask-powerful'], ...layer({ store: 'memory' }) }
    expect((await runHeadless(options, 'ask', [call(), lastResult])).output).toContain('there is no web UI')
  })
})

test('bad config names the plugin, the key, the value and what is allowed', () => {
  expect(Config['~standard'].validate({ store: 'cloud' })).toEqual({
    issues: [{ message: 'ask-powerful: store is "cloud"; expected one of "disk"|"memory"' }],
  })
})
