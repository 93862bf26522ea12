import { catalogServer, fiveServers, overhead, syntheticTools } from '@dsh-lean/testkit'
import type { Figure } from '../figures.ts'
import { bootAs } from './setups.ts'

const CASES = [
  { name: 'standard preset', rows: () => [], target: 'at most 2,000' },
  { name: 'five MCP servers', rows: fiveServers, target: 'at most 2,100' },
  { name: '5,000 more tools', rows: () => [catalogServer('big', syntheticTools(5000)).row] },
]

/** The first request, less the user's message. */
export async function* overheads(): AsyncGenerator<Figure> {
  for (const { name, rows, target } of CASES) {
    for (const setup of ['stock', 'lazy alone', '/mc on'] as const) {
      await using rig = await bootAs(setup, { rows: rows() })
      for (const model of ['flash', 'pro'] as const) {
        const { first } = await (await rig.open({ model })).say('hello')
        const note = setup === '/mc on' ? target : undefined
        yield { name: `overhead, ${name}, ${model}: ${setup}`, value: overhead(first, 'hello'), unit: 'tokens', note }
      }
    }
  }
}
