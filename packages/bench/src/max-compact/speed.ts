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

const ROUTES = ['alone', 'through the host'] as const
type Route = (typeof ROUTES)[number]

/** The milliseconds of each query, through the host's tool pipeline or in the tool alone. */
function searchTimes(rig: Rig, { id }: Session, queries: string[], route: Route): Promise<number[]> {
  return evaluate(
    rig,
    async (ctx, arg) => {
      const agent = ctx.agents.list().find((live) => live.id === arg.id)
      const tool = ctx.tools.get('mc_discover', agent)
      if (!tool) throw new Error('mc_discover is not registered')
      const times = []
      for (const query of arg.queries) {
        const { signal } = new AbortController()
        const call = { name: tool.name, arguments: { query }, callId: 'bench' as never, agent, signal }
        const start = performance.now()
        if (arg.route === 'alone') await tool.execute({ query }, call as never)
        else {
          const { error } = await ctx.tools.execute(call)
          if (error) throw new Error(error.message)
        }
        times.push(performance.now() - start)
      }
      return times
    },
    { id, queries, route },
  )
}

async function* searching(tools: number): AsyncGenerator<Figure> {
  await using rig = await bootAs('/mc on', { rows: [catalogServer('big', syntheticTools(tools)).row] })
  const session = await rig.open()
  await session.say('hello')
  const [first = 0] = await searchTimes(rig, session, QUERIES, 'through the host')
  const name = `${tools.toLocaleString('en')} tools`
  yield { name: `${name}: first search, which builds the index`, value: first, unit: 'ms' }
  for (const route of ROUTES) {
    const medians = []
    for (const query of QUERIES)
      medians.push(median(await searchTimes(rig, session, Array<string>(31).fill(query), route)))
    yield { name: `${name}: warm search ${route}, median query`, value: median(medians), unit: 'ms', note: 'at most 5' }
    yield { name: `${name}: warm search ${route}, slowest query`, value: Math.max(...medians), unit: 'ms' }
  }
  for (const line of ['/mc status', '/mc lazy list', '/mc lazy keep todo_write']) {
    yield { name: `${name}: ${line}`, value: await timeOf(() => session.command(line), 5), unit: 'ms' }
  }
}

async function* assembling(): AsyncGenerator<Figure> {
  const rows = [catalogServer('big', syntheticTools(1000)).row]
  await using stock = await bootAs('stock', { rows })
  await using rig = await bootAs('/mc on', { rows })
  const [fresh, session] = [await stock.open(), await rig.open()]
  for (const opened of [fresh, session]) await opened.say('hello')
  for (let events = 0; events < 10_000; events += 2) await session.command('/mc lazy reset')
  yield { name: 'whole assembly, 1,000 tools: stock', value: await assemblyTime(stock, fresh), unit: 'ms' }
  const name = 'whole assembly, 1,000 tools and 10,000 events: /mc on'
  yield { name, value: await assemblyTime(rig, session), unit: 'ms', note: 'our share at most 1' }
}

async function* stepping(): AsyncGenerator<Figure> {
  await using stock = await bootAs('stock', { rows: fiveServers() })
  await using lazy = await bootAs('/mc on', { rows: fiveServers() })
  const [before = 0, after = 0] = await stepTimes([stock, lazy])
  yield { name: 'step with five servers: stock', value: before, unit: 'ms' }
  yield { name: 'step with five servers: /mc on', value: after, unit: 'ms' }
  yield { name: 'step with five servers: /mc on against stock', value: after / before, unit: '×', note: 'at most 1' }
}

export async function* speed(): AsyncGenerator<Figure> {
  yield* searching(500)
  yield* searching(5000)
  yield* assembling()
  yield* stepping()
}
