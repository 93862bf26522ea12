import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Context } from '@deepseek-ai/cordis'
import { boot, evaluate, probe, type Rig, toolNames, writeFiles } from '@dsh-lean/testkit'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { type PresetShelf, whenPresetsReady } from '../src/host/presets/shelf.ts'
import { listRows, setRowEnabled } from '../src/preset-rows.ts'

describe('on the real host, which keeps presets on disk', () => {
  let rig: Rig
  beforeAll(async () => {
    rig = await boot({ rows: [probe, { id: 'shelf', name: new URL('fixtures/shelf-plugin.ts', import.meta.url) }] })
  })
  afterAll(() => rig.stop())

  const call = (method, ...args) =>
    evaluate(rig, (ctx, [name, rest]) => ctx.get('testShelf')[name](...rest), [method, args])
  const folderOf = (id) => join(rig.home.dshHome, '.agent-presets', id)

  test('a derived preset is listed, mounts, and differs by its edit alone', async () => {
    expect(await call('derive', 'no-web', 'standard', 'tool-web')).toEqual({})
    expect(await call('list')).toContainEqual(expect.objectContaining({ id: 'no-web', official: false }))
    expect(await call('mountProblem', 'no-web')).toBeNull()
    const stock = await (await rig.open()).say('stock')
    const derived = await (await rig.open({ agentPreset: 'no-web' })).say('derived')
    expect(toolNames(derived.first)).toEqual(toolNames(stock.first).filter((name) => name !== 'web_search'))
  })

  test.each(['minimal', 'code', 'cordis'])('a copy of %s mounts, and can be removed', async (from) => {
    await call('derive', `my-${from}`, from)
    expect(await call('mountProblem', `my-${from}`)).toBeNull()
    expect(existsSync(join(folderOf(`my-${from}`), 'skills'))).toBe(from === 'cordis')
    expect(await call('uninstall', `my-${from}`)).toEqual({})
    expect(existsSync(folderOf(`my-${from}`))).toBe(false)
  })

  test('hand edits survive installing and removing', async () => {
    await call('derive', 'edited', 'standard')
    writeFiles(folderOf('edited'), { 'agent.cordis.yml': '- name: no-such-plugin' })
    expect(await call('derive', 'edited', 'standard')).toEqual({ handEdited: folderOf('edited') })
    expect(await call('uninstall', 'edited')).toEqual({ handEdited: folderOf('edited') })
    expect(await call('peek', 'edited')).toBe('- name: no-such-plugin')
    expect(await call('mountProblem', 'edited')).toContain('no-such-plugin')
  })

  test.each([
    ['../outside', 'standard', 'cannot be a preset id'],
    ['minimal', 'standard', 'already has a preset'],
    ['orphan', 'nowhere', 'There is no preset'],
  ])('refuses %s from %s', async (id, from, message) => {
    await expect(call('derive', id, from)).rejects.toThrow(message)
    expect(existsSync(folderOf(id))).toBe(false)
  })
})

test('a host that keeps presets in memory gets the derived rows, until the plugin is unloaded', async () => {
  const content = '- { id: web, name: tool-web }\n- id: bash\n  name: tool-bash\n  disabled: !!js isWindows\n'
  const definitions = new Map<string, object>([['standard', { id: 'standard', description: 'All tools' }]])
  const root = new Context()
  root.provide('loader', { await: async () => {} })
  root.provide('agentPresets', {
    list: async () => [...definitions.values()],
    async readDocument(id) {
      if (!definitions.has(id)) throw new Error('unknown')
      return { ...definitions.get(id), content }
    },
    async register(definition) {
      if (definitions.has(definition.id)) throw new Error('duplicate')
      definitions.set(definition.id, definition)
      return async () => definitions.delete(definition.id)
    },
  })
  const ready = Promise.withResolvers<PresetShelf>()
  const plugin = root.plugin((ctx) => void whenPresetsReady(ctx, 'test', async (shelf) => ready.resolve(shelf)))
  const shelf = await ready.promise

  const recipe = { id: 'mine', from: 'standard', edit: (rows) => setRowEnabled(rows, 'web', false) }
  await shelf.install(recipe)
  await shelf.install(recipe)
  expect(definitions.get('mine')).toEqual({
    id: 'mine',
    name: 'mine',
    description: 'All tools',
    plugins: [
      { id: 'web', name: 'tool-web', disabled: true },
      { id: 'bash', name: 'tool-bash', disabled: { __jsExpr: 'isWindows' } },
    ],
  })
  expect((await shelf.list()).map(({ official }) => official)).toEqual([true, false])
  expect(listRows(await shelf.read('standard'))).toHaveLength(2)
  expect(shelf.peek('mine')).toBe(content)

  // Another plugin's preset may be registered a moment after ours asks for it.
  await Promise.all([
    shelf.install({ ...recipe, id: 'second', from: 'first' }),
    shelf.install({ ...recipe, id: 'first' }),
  ])
  expect(definitions.has('second')).toBe(true)

  await plugin.dispose()
  await expect.poll(() => [...definitions.keys()]).toEqual(['standard'])
})
