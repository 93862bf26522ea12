// Reads the data of https://github.com/icip-cas/LiveMCPBench, from a checkout or from two files in a simpler shape.
import { existsSync, globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { McpTool } from '@dsh-lean/testkit'

export interface LiveMcpBench {
  catalog: (McpTool & { server: string })[]
  /** The searches that a model wrote while doing a task, and the names of the tools that the task needs. */
  tasks: { queries: string[]; gold: string[] }[]
}

interface Project {
  tools: Record<string, { tools: McpTool[] }>
}

/** A task, and a model's conversation about it. */
interface Run {
  'Annotator Metadata': { Tools: string }
  messages: { tool_calls?: { function: { name: string; arguments: string } }[] | null }[]
}

const TOOLS = 'tools/LiveMCPTool/tools.json'
const RUNS = 'baseline/output/*.json'

export function readLiveMcpBench(folder: string): LiveMcpBench {
  const read = (path: string): unknown => JSON.parse(readFileSync(join(folder, path), 'utf8'))
  const has = (path: string) => existsSync(join(folder, path))
  if (has('catalog.json')) return { catalog: read('catalog.json'), tasks: read('tasks.json') } as LiveMcpBench

  const runs = globSync(RUNS, { cwd: folder }).sort()
  if (!has(TOOLS) || runs.length === 0) throw new Error(`${folder} has neither catalog.json nor ${TOOLS} with ${RUNS}`)
  const catalog = (read(TOOLS) as Project[])
    .flatMap(({ tools: servers }) => Object.entries(servers))
    .flatMap(([server, { tools }]) => tools.map((tool) => ({ ...tool, server })))
  const names = new Set(catalog.map(({ name }) => name))
  const tasks = runs
    .flatMap((path) => read(path) as Run[])
    // A few labels name a tool that the catalog does not have, and that no search could find.
    .map((run) => ({ queries: searchesOf(run), gold: labelsOf(run).filter((name) => names.has(name)) }))
  return { catalog, tasks: tasks.filter(({ queries, gold }) => queries.length > 0 && gold.length > 0) }
}

/** The labels are a numbered list, a tool a line. */
function labelsOf(run: Run): string[] {
  return [...new Set(run['Annotator Metadata'].Tools.split('\n').map((line) => line.replace(/^\s*\d+\./, '').trim()))]
}

/** The benchmark's search tool is `route`, and its query has a line for the server and one for the tool. */
function searchesOf({ messages }: Run): string[] {
  return messages
    .flatMap(({ tool_calls: calls }) => calls ?? [])
    .filter((call) => call.function.name === 'route')
    .map((call) => {
      const { query } = JSON.parse(call.function.arguments) as { query: string }
      const [, server, tool] = /server:\s*(.*?)\s*tool:\s*(.*?)\s*(?:<\/tool_assistant>|$)/s.exec(query) ?? []
      return tool === undefined ? query : `${tool} (${server})`
    })
}
