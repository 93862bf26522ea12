import { catalogServer, lastResult, prefixChanges, prefixOf, toolNames, transcript, SHELL } from '@dsh-lean/testkit'
import { afterEach, expect, test } from 'vitest'
import { call, discover, firstRequest, LAZY, RESIDENT, sharedRig, toolIn } from './support.ts'

const city = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] } as const
const weather = catalogServer('weather', [
  { name: 'forecast', description: '获取城市的天气预报', inputSchema: city },
  { name: 'air_quality', description: 'Air quality index of a city', inputSchema: city },
])
const late = catalogServer('late', [])
const rig = sharedRig(LAZY, { rows: [weather.row, late.row] })
const FORECAST = 'mcp__weather__forecast'
const schemaOf = (name: string) => `{"name":"${name}","description":`

afterEach(async () => (await rig().open()).command('/mc defaults'))

test('the model sees the resident set, a sorted index, and no guidance for deferred tools', async () => {
  const request = await firstRequest(rig())
  expect(toolNames(request)).toEqual(RESIDENT)
  const index = toolIn(request, 'mc_discover').description.split('Available: ')[1].split(' ')
  expect(index).toEqual(expect.arrayContaining(['mcp__weather__*', 'subagent', 'workflow']))
  expect(index).toEqual(index.toSorted())
  expect(request.system).toContain('Use the read tool')
  expect(request.system).not.toMatch(/job_output|create_goal|ralph/)
})

test('discovering and calling changes no byte of the prefix', async () => {
  const session = await rig().open()
  const turn = await session.say('weather?', [
    discover('air quality'),
    call('mcp__weather__air_quality', { city: 'Oslo' }),
  ])
  expect(turn.results[0]).toContain(schemaOf('mcp__weather__air_quality'))
  expect(turn.results[1]).toBe('air_quality ran with {"city":"Oslo"}')
  const next = await session.say('thanks')
  expect(prefixChanges([...turn.requests, next.first])).toBe(0)
})

test.each([
  ['subagent', [schemaOf('subagent'), 'Guidance: Use subagent in the background', 'subagent_fork']],
  ['list running background jobs please now', [schemaOf('job_list'), 'Guidance: Track every background job']],
  ['查询天气', [schemaOf(FORECAST)]],
  ['后台任务', ['job_list']],
  ['mcp__weather__*', [schemaOf(FORECAST), schemaOf('mcp__weather__air_quality')]],
  ['mcp__weather__air_*', [schemaOf('mcp__weather__air_quality')]],
  ['look it up online', [schemaOf('web_search')]],
  ['run a shell command', [`Already in your tool list: ${SHELL}`]],
  ['Forecast', [schemaOf(FORECAST)]],
  ['get_goal, ralph workflow', [schemaOf('get_goal'), schemaOf('ralph'), schemaOf('workflow')]],
  ['workflw', [schemaOf('workflow')]],
  ['xylophone', ['No tool matches', 'mcp__weather__*']],
  ['x'.repeat(2001), ['over 2000 characters']],
])('search %#', async (query, expected) => {
  const { results } = await (await rig().open()).say(`find ${query}`, [discover(query)])
  for (const part of expected) expect(results[0]).toContain(part)
})

test('a schema is sent once while it is in history, and again after release, reset or compaction', async () => {
  const session = await rig().open()
  let searches = 0
  const search = async () => (await session.say(`search ${++searches}`, [discover(FORECAST)])).results[0]
  expect(await search()).toContain(schemaOf(FORECAST))
  expect(await search()).not.toContain(schemaOf(FORECAST))
  expect(await session.command('/mc lazy list')).toMatch(/mcp__weather__forecast +activated +\d+/)
  expect(await session.refusal('/mc lazy release workflow')).toContain('No activated tool')

  for (const line of ['/mc lazy release mcp__weather__*', '/mc lazy reset', '/compact']) {
    await session.command(line)
    expect(await search()).toContain(schemaOf(FORECAST))
  }
})

test("a family's guidance is sent once", async () => {
  const { results } = await (await rig().open()).say('jobs', [discover('job_list'), discover('job_kill')])
  expect(results.map((result) => result.includes('Guidance: Track every'))).toEqual([true, false])
  expect(results[1]).toContain(schemaOf('job_kill'))
})

test('after compaction, a call with a wrong argument gets the schema back', async () => {
  const session = await rig().open()
  await session.say('look it up', [discover(FORECAST), discover('workflow')])
  await session.command('/compact')
  const turn = await session.say('now call', [call(FORECAST, { city: 7 }), call(FORECAST, { city: 'Rome' })])
  expect(transcript(turn.first)).not.toContain(schemaOf(FORECAST))
  expect(turn.results[0]).toContain('city must be string')
  expect(turn.results[0]).toContain(schemaOf(FORECAST))
  expect(turn.results[1]).toContain('ran with')
})

test('native mode lists activated tools through restart, fork and compaction, until they are released', async () => {
  const session = await rig().open()
  await session.command('/mc lazy mode native')
  const turn = await session.say('go native', [
    discover(FORECAST),
    call('job_list'),
    { tool: FORECAST, args: { city: 'Bern' } },
  ])
  const listed = [...RESIDENT, FORECAST, 'job_list'].sort()
  expect(toolNames(turn.last)).toEqual(listed)
  expect(turn.last.system).toContain('Track every background job')
  expect(lastResult(turn.last)).toContain('Bern')

  await session.command('/compact')
  await rig().restart()
  expect(prefixOf((await session.say('after restart')).first)).toBe(prefixOf(turn.last))
  expect(toolNames((await (await session.fork()).say('in the fork')).first)).toEqual(listed)
  expect(await session.command('/mc lazy release job_list')).toContain('misses the cache')
  expect(toolNames((await session.say('released')).first)).toEqual([...RESIDENT, FORECAST].sort())
})

test('keep, hide and default take names and globs, and the newest word wins', async () => {
  const session = await rig().open()
  await session.command('/mc lazy keep JOB_*, todo_write')
  await session.command('/mc lazy hide job_kill glob')
  const kept = [...RESIDENT.filter((name) => name !== 'glob'), 'job_list', 'job_output', 'todo_write']
  expect(toolNames(await firstRequest(rig()))).toEqual(kept.sort())
  expect(await session.command('/mc lazy keep todo_wrte')).toContain('Did you mean "todo_write"')
  expect(await session.command('/mc lazy hide todo_wrte')).toContain('Did you mean "todo_write"')
  expect(await session.command('/mc lazy default job_list')).toContain('An earlier glob still decides for job_list')
  expect(await session.refusal('/mc lazy hide mc_call')).toContain('always resident')
  await session.command('/mc lazy default *')
  expect(toolNames(await firstRequest(rig()))).toEqual(RESIDENT)
})

test('a server that connects late is announced once and found, and the index stays frozen across a restart', async () => {
  const session = await rig().open()
  const before = await session.say('before')
  late.offer([{ name: 'translate', description: 'Translate a text', inputSchema: { type: 'object' } }])
  await expect.poll(() => session.command('/mc lazy list')).toContain('mcp__late__translate')

  const after = await session.say('after', [discover('translate'), call('mcp__late__translate')])
  expect(after.results[1]).toContain('translate ran')
  await rig().restart()
  const resumed = await session.say('resumed')
  expect(prefixChanges([before.first, ...after.requests, resumed.first])).toBe(0)
  expect(transcript(resumed.first).match(/now available.*mcp__late__\*/g)).toHaveLength(1)
  expect(toolIn(await firstRequest(rig()), 'mc_discover').description).toContain('mcp__late__*')
})

test('a schema that its server has changed is sent again', async () => {
  const session = await rig().open()
  const convert = (description: string) => [{ name: 'convert', description, inputSchema: city }]
  const search = async () => (await session.say('find it', [discover('mcp__late__convert')])).results.at(-1)
  late.offer(convert('Old words'))
  await expect.poll(search).toContain('Schema given earlier in this conversation: mcp__late__convert')
  late.offer(convert('New words'))
  await expect.poll(search).toContain(`${schemaOf('mcp__late__convert')}"New words"`)
})

test('a change in mid-session says what it costs, and a slip gets the nearest subcommand', async () => {
  const session = await rig().open()
  await session.say('warm the cache')
  await session.command('/mc off')
  expect(await session.command('/mc resume')).toContain('its cache holds')
  expect(await session.command('/mc lazy off')).toMatch(/misses the cache once, about [\d,]+ tokens/)
  expect(toolNames((await session.say('all tools')).first)).toContain('workflow')
  expect(await session.command('/mc lazy off')).toContain('stays the same')
  expect(await session.refusal('/mc lazzy on')).toContain('Did you mean "lazy"')
  expect(await session.command('/mc help')).toContain('/mc preset toggle <id> <row> [on|off]')
  expect(await session.refusal('/mc pt full')).toContain('add @dsh-lean/ponytail-rules')
})
