import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { countTokens, type McpTool, REPO_ROOT } from '@dsh-lean/testkit'
import type { Figure } from '../figures.ts'
import { bootAs, registerTools } from './setups.ts'

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length

/** The share of each task's labelled tools that the results of its searches name. docs/benchmarks.md describes the data. */
export async function* recall(): AsyncGenerator<Figure> {
  const folder = resolve(REPO_ROOT, process.env.LIVEMCPBENCH ?? '../shared/data/livemcpbench')
  if (!existsSync(folder)) {
    console.log('  recall: not measured. Set LIVEMCPBENCH to a folder with catalog.json and tasks.json.')
    return
  }
  const read = (file: string): unknown => JSON.parse(readFileSync(join(folder, file), 'utf8'))
  const tasks = read('tasks.json') as { queries: string[]; gold: string[] }[]
  await using rig = await bootAs('stable')
  await registerTools(rig, read('catalog.json') as (McpTool & { server: string })[])

  const shares: number[] = []
  const sizes: number[] = []
  for (const { queries, gold } of tasks) {
    const named = new Set<string>()
    // A session a search, so that no schema is left out for having been sent before.
    for (const query of queries) {
      const { results } = await (await rig.open()).say('find', [{ tool: 'mc_discover', args: { query } }])
      sizes.push(countTokens(results.join()))
      for (const [, name = ''] of results.join().matchAll(/mcp__[\w-]+?__([\w-]+)/g)) named.add(name)
    }
    shares.push(mean(gold.map((name) => Number(named.has(name.replace(/[^\w-]/g, '_'))))))
  }
  yield { name: `recall on LiveMCPBench, ${tasks.length} tasks`, value: mean(shares), note: 'at least 0.78' }
  yield { name: `mean result of its ${sizes.length} searches`, value: mean(sizes), unit: 'tokens', note: 'at most 750' }
}
