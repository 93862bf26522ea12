import { billedInput, cacheBreaks, fiveServers, type Script, toolNames } from '@dsh-lean/testkit'
import type { Figure } from '../figures.ts'
import { bootAs, type Setup } from './setups.ts'

const STEPS = 40
/** USD a million input tokens, off-peak. */
const PRICES = { pro: { hit: 0.022, miss: 0.66 }, flash: { hit: 0.003, miss: 0.15 } }

/** What the session needs beyond the resident tools, by the step at which it finds that out. */
const NEEDS = new Map([
  [5, { query: 'track a todo list', name: 'todo_write', args: { todos: [{ content: 'Review', status: 'pending' }] } }],
  [17, { query: 'search the knowledge graph', name: 'mcp__memory__search_nodes', args: { query: 'review' } }],
  [29, { query: 'list allowed directories', name: 'mcp__filesystem__list_allowed_directories', args: {} }],
])

const source = (file: number) =>
  Array.from({ length: 30 }, (_, line) => `export const value${line} = compute(${file}, ${line})`).join('\n')
const FILES = Object.fromEntries(Array.from({ length: STEPS }, (_, file) => [`src/${file}.ts`, source(file)]))

/** The same work for every setup. The stock host needs no discovery, so it takes three steps fewer. */
function script(setup: Setup): Script {
  return Array.from({ length: STEPS - NEEDS.size - 1 }).flatMap((_, step): Script => {
    const need = NEEDS.get(step)
    if (!need) return [{ tool: 'read', args: { file_path: `src/${step}.ts` } }]
    const { query, name, args } = need
    const search = { tool: 'mc_discover', args: { query } }
    if (setup === 'stock') return [{ tool: name, args }]
    const gateway = { tool: 'mc_call', args: { name, arguments: args } }
    return [search, (request) => (toolNames(request).includes(name) ? { tool: name, args } : gateway)]
  })
}

/** A session of 40 steps with three discoveries beside the five servers, billed with its history. */
export async function* longSession(): AsyncGenerator<Figure> {
  for (const setup of ['stock', 'native', 'stable', '/mc on'] as const) {
    await using rig = await bootAs(setup, { rows: fiveServers(), files: FILES })
    for (const model of ['flash', 'pro'] as const) {
      const { requests } = await (await rig.open({ model })).say('Review the sources.', script(setup))
      const [{ hit, miss }, price] = [billedInput(requests), PRICES[model]]
      const name = `${requests.length}-step session on ${model}, ${setup}`
      yield { name: `${name}: cache breaks`, value: cacheBreaks(requests) }
      yield { name: `${name}: cache hits`, value: hit, unit: 'tokens' }
      yield { name: `${name}: cache misses`, value: miss, unit: 'tokens' }
      yield { name: `${name}: input`, value: (hit * price.hit + miss * price.miss) / 1e4, unit: 'cents' }
    }
  }
}
