import { existsSync, globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { countTokens, evaluate, type McpTool, type Rig } from '@dsh-lean/testkit'
import type { Figure } from '../figures.ts'
import { HELD_OUT, TUNING } from './everyday-searches.ts'
import { readLiveMcpBench } from './live-mcp-bench.ts'
import { bootAs, registerTools } from './setups.ts'

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length
const readJson = (path: string): unknown => JSON.parse(readFileSync(path, 'utf8'))

/** The answer's size, and the servers' own names for the tools that it names. Schemas are in it on Pro. */
async function searcher(rig: Rig) {
  const session = await rig.open({ model: 'pro' })
  await session.say('hello')
  return async (query: string) => {
    // A new session for each search would take ten times as long. No call is logged, so no schema counts as sent.
    const text = await evaluate(
      rig,
      async (ctx, arg) => {
        const agent = ctx.agents.list().find(({ id }) => id === arg.id)
        const { signal } = new AbortController()
        const call = { name: 'mc_discover', arguments: { query: arg.query }, callId: 'bench' as never, agent, signal }
        const { content } = await ctx.tools.execute(call)
        return content.map((block) => (block.type === 'text' ? block.text : '')).join('\n')
      },
      { id: session.id, query },
    )
    const lines = text.matchAll(/mcp__[\w-]+?__(?:([\w-]+)|: (.*))/g)
    const named = new Set([...lines].flatMap(([, one, several = '']) => one ?? several.split(' ')))
    return { named, tokens: countTokens(text), hasSchema: text.includes('{"name":') }
  }
}

/** The share of each task's labelled tools that the results of its searches name. docs/benchmarks.md describes the data. */
async function* liveMcpBench(folder: string): AsyncGenerator<Figure> {
  const { catalog, tasks } = readLiveMcpBench(folder)
  await using rig = await bootAs('/mc on')
  await registerTools(rig, catalog)
  const search = await searcher(rig)

  const shares: number[] = []
  const all = []
  for (const { queries, gold } of tasks) {
    const answers = await Promise.all(queries.map(search))
    shares.push(mean(gold.map((name) => Number(answers.some(({ named }) => named.has(name.replace(/[^\w-]/g, '_')))))))
    all.push(...answers)
  }
  yield { name: `recall on LiveMCPBench, ${tasks.length} tasks`, value: mean(shares), note: 'at least 0.85' }
  yield {
    name: `mean result of its ${all.length} searches`,
    value: mean(all.map(({ tokens }) => tokens)),
    unit: 'tokens',
    note: 'at most 750',
  }
  yield { name: 'share of them that give a schema', value: mean(all.map(({ hasSchema }) => Number(hasSchema))) }
}

/** The share of everyday searches whose result names a tool that would do. */
async function* everyday(folder: string): AsyncGenerator<Figure> {
  const snapshots = globSync('*.snap', { cwd: folder }).map((file) => readJson(join(folder, file)) as McpTool)
  const tools = new Map(snapshots.map((tool) => [tool.name, { ...tool, server: 'github' }]))
  await using rig = await bootAs('/mc on')
  await registerTools(rig, [...tools.values()])
  const search = await searcher(rig)

  for (const [set, text] of Object.entries({ tuning: TUNING, 'held-out': HELD_OUT })) {
    const lines = text
      .trim()
      .split('\n')
      .map((line) => line.split(' | '))
    for (const [column, [language, target]] of [
      ['English', 0.88],
      ['Chinese', 0.85],
    ].entries()) {
      const answers = await Promise.all(lines.map((line) => search(line[column] ?? '')))
      const hits = answers.map(({ named }, place) =>
        Number(lines[place]?.[2]?.split(' ').some((name) => named.has(name))),
      )
      const name = `${lines.length} ${set} ${language} searches in ${tools.size} GitHub tools`
      yield { name: `${name}: named`, value: mean(hits), note: `at least ${target}` }
      yield {
        name: `${name}: mean result`,
        value: mean(answers.map(({ tokens }) => tokens)),
        unit: 'tokens',
        note: 'at most 750',
      }
    }
  }
}

const SOURCES = [
  { variable: 'LIVEMCPBENCH', holds: 'a checkout of icip-cas/LiveMCPBench', measure: liveMcpBench },
  { variable: 'GITHUB_TOOLSNAPS', holds: 'pkg/github/__toolsnaps__ of github/github-mcp-server', measure: everyday },
]

export async function* recall(): AsyncGenerator<Figure> {
  for (const { variable, holds, measure } of SOURCES) {
    const folder = process.env[variable]
    if (folder && existsSync(folder)) yield* measure(folder)
    else console.log(`  recall: not measured. Set ${variable} to ${holds}.`)
  }
}
