import { catalogServer, fiveServers, overhead, syntheticTools } from '@dsh-lean/testkit'
import type { Figure } from '../figures.ts'
import { bootAs } from './setups.ts'

const CASES = [
  { name: 'standard preset', rows: () => [], targets: { stable: 3100, '/mc on': 1750 } },
  { name: 'five MCP servers', rows: fiveServers, targets: { stable: 3200, '/mc on': 1800 } },
  { name: '5,000 more tools', rows: () => [catalogServer('big', syntheticTools(5000)).row], targets: { stable: 3600 } },
]

/** The first request, less the user's message. */
export async function* overheads(): AsyncGenerator<Figure> {
  for (const { name, rows, targets } of CASES) {
    for (const setup of ['stock', 'stable', '/mc on'] as const) {
      await using rig = await bootAs(setup, { rows: rows() })
      const { first } = await (await rig.open()).say('hello')
      const target = { stock: undefined, '/mc on': undefined, ...targets }[setup]
      const note = target === undefined ? '' : `at most ${target}`
      yield { name: `overhead, ${name}: ${setup}`, value: overhead(first, 'hello'), unit: 'tokens', note }
    }
  }
}
