import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { costOf, DEEPSEEK_PRICES, estimateTokens } from '@dsh-lean/core/internal'
import { countTokens, evaluate, type ModelRequest, probe, type Session } from '@dsh-lean/testkit'
import { afterEach, describe, expect, test } from 'vitest'
import { call, discover, sharedRig } from './support.ts'

/** A thousand times the real prices, so that the card's figures have digits to compare. */
const dear = ({ hit, miss, output }) => ({ hit: 1000 * hit, miss: 1000 * miss, output: 1000 * output })
const prices = Object.fromEntries(Object.entries(DEEPSEEK_PRICES).map(([model, price]) => [model, dear(price)]))
const source = (name: string, lines: number) =>
  Array.from({ length: lines }, (_, line) => `export const ${name}${line} = compute(${line}, 'the ${name}')`).join('\n')

const rig = sharedRig(
  { prices },
  {
    plugins: ['max-compact', 'result-trim'],
    config: { 'result-trim': { enabled: false } },
    rows: [probe, { id: 'restless', name: new URL('fixtures/restless.ts', import.meta.url) }],
    files: { 'big.ts': source('big', 400), 'small.ts': source('small', 40) },
  },
)
const dataFile = (name: string) => join(rig().home.dshHome, 'dsh-lean/web', name)
afterEach(() => ['max-compact.json', 'result-trim.json'].forEach((name) => rmSync(dataFile(name), { force: true })))

const read = (file_path: string) => ({ tool: 'read', args: { file_path } })
const charged = (requests: ModelRequest[]) =>
  requests.reduce((sum, request) => sum + costOf(rig().model.usage.get(request), prices[request.model]), 0)
const figure = (status: string, pattern: RegExp) => Number(pattern.exec(status)?.[1])
const totalIn = (status: string) => figure(status, /^This session: \$([\d.]+)/)
const breaksIn = (status: string) =>
  [...status.matchAll(/^Step (\d+) +(.+?) +\$/gm)].map(([, step, cause]) => `${step} ${cause}`).toSorted()

let said = 0
const chat = async (session: Session, script = []) => (await session.say(`message ${++said}`, script)).requests

describe('the bill', () => {
  test.each(['flash', 'pro'] as const)('is what the provider reported, on %s with every feature off', async (model) => {
    const session = await rig().open({ model })
    expect(await session.command('/mc')).toMatch(/^Nothing billed yet/)
    const requests = await chat(session, [read('small.ts'), read('big.ts'), read('absent.ts')])
    const status = await session.command('/mc')
    expect(totalIn(status)).toBeCloseTo(charged(requests), 1.9)
    expect(status).toMatch(/for 4 requests[^]*Saved \(estimate\) +nothing/)
    expect(status).toMatch(/Costliest results.*\n.* × 2 +read big\.ts.*\n.* × 3 +read small\.ts/)
    expect(breaksIn(status)).toEqual([])
    expect(status.length).toBeLessThan(1500)
  })

  test('covers what a session did without the plugin', async () => {
    await rig().switchPlugin('max-compact', false)
    const session = await rig().open()
    const requests = await chat(session, [read('small.ts')])
    await rig().switchPlugin('max-compact', true)
    expect(totalIn(await session.command('/mc'))).toBeCloseTo(charged(requests), 1.9)
  })

  test("holds finished subagents, also after a restart, and a fork's holds only what is its own", async () => {
    const session = await rig().open({ model: 'pro' })
    await session.command('/trim on')
    const delegate = (tool: string, prompt: string) => ({ tool, args: { description: 'Help', prompt } })
    const spawned = rig().model.on('child task', [read('big.ts')])
    const forked = rig().model.on('forked task', [read('small.ts')])
    const before = rig().model.requests.length
    await chat(session)
    await chat(session, [delegate('subagent', 'child task'), delegate('subagent_fork', 'forked task')])
    const isIdle = (ctx) =>
      ctx
        .get('agents')
        .list()
        .every(({ status }) => status === 'idle')
    await expect.poll(async () => spawned.length + forked.length === 4 && (await evaluate(rig(), isIdle))).toBe(true)
    await session.command('/forecast Rain.')
    await chat(session)
    const all = rig().model.requests.slice(before)
    const live = await session.command('/mc')
    expect(totalIn(live)).toBeCloseTo(charged(all), 1.9)
    expect(figure(live, /2 subagents +deepseek-v4-pro +\$([\d.]+)/)).toBeCloseTo(charged([...spawned, ...forked]), 1.9)

    await rig().restart()
    const billOf = (status: string) => status.slice(0, status.indexOf('About'))
    expect(billOf(await session.command('/mc'))).toBe(billOf(live))
    expect(live).toContain('Section weather:today')

    const fork = await session.fork()
    expect(await fork.command('/mc')).toMatch(/^Nothing billed yet/)
    const own = await chat(fork)
    expect(totalIn(await fork.command('/mc'))).toBeCloseTo(charged(own), 1.9)
    expect(rig().host.complaints()).toEqual([])
  })
})

test('in plan mode under the cache guard, the fixed overhead has the plan once and no superseded text', async () => {
  const session = await rig().open({ model: 'flash' })
  await session.command('/mc on')
  await chat(session)
  const overhead = async () => figure((await session.command('/mc')).replaceAll(',', ''), /About (\d+) tokens/)
  const before = await overhead()
  await session.command('/plan')
  const [request] = await chat(session)
  const note = request.messages.find(({ text }) => text.includes('plan:policy'))
  expect(((await overhead()) - before) / estimateTokens(note.text)).toBeLessThan(1.6)
  expect(await session.command('/mc')).not.toContain('Superseded')
})

describe('a cache break', () => {
  /** Makes each change in turn, with a request before the first and after each. */
  async function after(model: 'flash' | 'pro', changes: (string | ((session: Session) => unknown))[]) {
    const session = await rig().open({ model })
    const requests = await chat(session, [read('big.ts')])
    for (const change of changes) {
      await (typeof change === 'string' ? session.command(change) : change(session))
      requests.push(...(await chat(session)))
    }
    return { status: await session.command('/mc'), requests }
  }

  test('on Pro is put down to plan mode, a section or a tool, and priced', async () => {
    const { status, requests } = await after('pro', ['/plan', '/forecast Snow.', '/add-tool late_one'])
    expect(breaksIn(status)).toEqual(['3 Plan mode', '4 Section weather:today', '5 Tool list: late_one'])
    const { hit, miss } = rig().model.usage.get(requests[1])
    const price = ((hit + miss) * (prices['deepseek-v4-pro'].miss - prices['deepseek-v4-pro'].hit)) / 1e6
    expect(figure(status, /Plan mode +\$([\d.]+)/)).toBeCloseTo(price, 1.9)
    expect(requests.at(-1).raw).not.toContain('weather:today')
    expect(JSON.parse(readFileSync(dataFile('max-compact-sections.json'), 'utf8')).version).toBe(1)
  })

  test('on Flash those are none, and so not the cause of one that comes with them', async () => {
    const both = (session) => (rig().model.forget(), session.command('/forecast Fog.'))
    const { status } = await after('flash', ['/plan', '/add-tool late_two', both, (session) => session.use('pro')])
    expect(breaksIn(status)).toEqual(['5 Unknown cause', '6 Model switch to deepseek-v4-pro'])
    expect(status).toMatch(/This agent +deepseek-flash .*\nThis agent +deepseek-v4-pro /)
  })

  test('is put down to a setting, made here or in another session, and to compaction, which is billed', async () => {
    const elsewhere = async () => (await rig().open()).command('/mc lazy off')
    const { status, requests } = await after('pro', ['/mc on', '/mc persona set Be terse.', elsewhere, '/compact'])
    expect(breaksIn(status)).toEqual([
      '3 A setting: /mc on',
      '4 A setting: /mc persona set',
      '5 A setting: /mc',
      '6 Compaction',
    ])
    const summary = figure(status, /^Compaction +deepseek-v4-pro +\$([\d.]+)/m)
    expect(summary).toBeGreaterThan(0)
    expect(totalIn(status)).toBeCloseTo(charged(requests) + summary, 1.9)
    expect(status).toContain('Extra cost (estimate)')
  })

  test('is put down to idle time', async () => {
    const shiftClock = (minutes: number) =>
      evaluate(
        rig(),
        (_, ms) => {
          const now = Date.now
          Date.now = () => now() + ms
        },
        minutes * 60_000,
      )
    const { status } = await after('flash', [() => (rig().model.forget(), shiftClock(45))]).finally(() =>
      shiftClock(-45),
    )
    expect(breaksIn(status)).toEqual(['3 Idle for 45 minutes'])
  })
})

test.each(['flash', 'pro'] as const)(
  'on %s the saving is within a tenth of a run beside the stock host',
  async (model) => {
    async function run(isOurs: boolean) {
      rig().model.forget()
      const session = await rig().open({ model })
      if (isOurs) for (const line of ['/mc on', '/trim on']) await session.command(line)
      const list = isOurs ? [discover('schedule_list'), call('schedule_list', {})] : [{ tool: 'schedule_list' }]
      const requests = await chat(session, [read('big.ts'), ...list, read('small.ts'), read('big.ts')])
      await session.command('/plan')
      requests.push(...(await chat(session, [read('small.ts')])))
      await session.command('/plan off')
      requests.push(...(await chat(session)))
      return { paid: charged(requests), status: await session.command('/mc') }
    }
    rig().model.count = countTokens
    const [stock, ours] = [await run(false), await run(true)]
    const estimate = figure(ours.status, /Saved \(estimate\) +\$([\d.]+)/)
    expect(Math.abs(estimate / (stock.paid - ours.paid) - 1)).toBeLessThan(0.1)
  },
)
