import { catalogServer, evaluate, fiveServers, type Rig, type Session, syntheticTools } from '@dsh-lean/testkit'
import { type Figure, median, timeOf } from '../figures.ts'
import { assemblyTime, stepTimes } from '../host-time.ts'
import { bootAs } from './setups.ts'

const QUERIES = [
  'approve the payroll',
  'find closed support tickets of a customer',
  'export a report about shipments in region 12',
  'list records with their status and owner',
  '删除订单',
  'mcp__big__get_device_r3',
  'big',
]

/** The milliseconds of each query, through the host's tool pipeline. */
function searchTimes(rig: Rig, { id }: Session, queries: string[]): Promise<number[]> {
  return evaluate(
    rig,
    async (ctx, arg) => {
      const agent = ctx.agents.list().find((live) => live.id === arg.id)
      const times = []
      for (const query of arg.queries) {
        const start = performance.now()
        const call = { name: 'mc_discover', arguments: { query }, callId: 'bench' as never }
        const { error } = await ctx.tools.execute({ ...call, agent, signal: new AbortController().signal })
        if (error) throw new Error(error.message)
        times.push(performance.now() - start)
      }
      return times
    },
    { id, queries },
  )
}

async function* searching(tools: number): AsyncGenerator<Figure> {
  await using rig = await bootAs('/mc on', { rows: [catalogServer('big', syntheticTools(tools)).row] })
  const session = await rig.open()
  await session.say('hello')
  const [first = 0] = await searchTimes(rig, session, QUERIES)
  const medians = []
  for (const query of QUERIES) medians.push(median(await searchTimes(rig, session, Array<string>(31).fill(query))))
  const name = `${tools.toLocaleString('en')} tools`
  yield { name: `${name}: first search, which builds the index`, value: first, unit: 'ms' }
  yield { name: `${name}: warm search, median query`, value: median(medians), unit: 'ms', note: 'at most 5' }
  yield { name: `${name}: warm search, slowest query`, value: Math.max(...medians), unit: 'ms' }
  for (const line of ['/mc status', '/mc lazy list', '/mc lazy keep todo_write']) {
    yield { name: `${name}: ${line}`, value: await timeOf(() => session.command(line), 5), unit: 'ms' }
  }
}

async function* assembling(): AsyncGenerator<Figure> {
  await using rig = await bootAs('/mc on', { rows: [catalogServer('big', syntheticTools(1000)).row] })
  const session = await rig.open()
  await session.say('hello')
  for (let events = 0; events < 10_000; events += 2) await session.command('/mc lazy reset')
  const name = "whole assembly, the host's share too: 1,000 tools, 10,000 events"
  yield { name, value: await assemblyTime(rig, session), unit: 'ms', note: 'our share at most 1' }
}

async function* stepping(): AsyncGenerator<Figure> {
  await using stock = await bootAs('stock', { rows: fiveServers() })
  await using lazy = await bootAs('stable', { rows: fiveServers() })
  const [before = 0, after = 0] = await stepTimes([stock, lazy])
  yield { name: 'step with 123 tools: stock', value: before, unit: 'ms' }
  yield { name: 'step with 123 tools: stable', value: after, unit: 'ms' }
  yield { name: 'step with 123 tools: stable against stock', value: after / before, unit: '×', note: 'at most 1' }
}

export async function* speed(): AsyncGenerator<Figure> {
  yield* searching(500)
  yield* searching(5000)
  yield* assembling()
  yield* stepping()
}
