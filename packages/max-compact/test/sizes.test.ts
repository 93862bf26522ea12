import { catalogServer, fiveServers, overhead, prefixOf, syntheticTools } from '@dsh-lean/testkit'
import { expect, test } from 'vitest'
import { bootWith, call, discover, LAZY } from './support.ts'

async function sizes(rig) {
  const measure = async () => overhead((await (await rig.open()).say('hello')).first, 'hello')
  const lazy = await measure()
  await (await rig.open()).command('/mc on')
  return { lazy, on: await measure() }
}

test('the standard preset', async () => {
  await using rig = await bootWith(LAZY)
  const { lazy, on } = await sizes(rig)
  expect(lazy).toBeLessThanOrEqual(3100)
  expect(on).toBeLessThanOrEqual(1750)
})

test('five real MCP servers, with the same prefix in another order and on another port', async () => {
  const rows = fiveServers()
  await using rig = await bootWith(LAZY, { rows })
  const { lazy, on } = await sizes(rig)
  expect(lazy).toBeLessThanOrEqual(3200)
  expect(on).toBeLessThanOrEqual(1800)

  const entities = [{ name: 'Ada', entityType: 'person', observations: [] }]
  const turn = await (
    await rig.open()
  ).say('remember Ada', [
    discover('add entities to the knowledge graph'),
    call('mcp__memory__create_entities', { entities }),
    call('mcp__memory__read_graph'),
  ])
  expect(turn.results[0]).toContain('mcp__memory__create_entities')
  expect(turn.results[2]).toContain('Ada')

  await rig.restart({ newPort: true, meanwhile: () => rig.home.patch({ rows: rows.toReversed() }) })
  expect(prefixOf((await (await rig.open()).say('again')).first)).toBe(prefixOf(turn.first))
})

test('5,000 more tools', async () => {
  await using rig = await bootWith(LAZY, { rows: [catalogServer('big', syntheticTools(5000)).row] })
  const turn = await (await rig.open()).say('hello', [discover('approve payroll in region 17')])
  expect(overhead(turn.first, 'hello')).toBeLessThanOrEqual(3600)
  expect(turn.results[0]).toContain('{"name":"mcp__big__approve_payroll_r17"')
})
