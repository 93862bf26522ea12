import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { writeFiles } from '@dsh-lean/testkit'
import { expect, onTestFinished, test } from 'vitest'
import { readLiveMcpBench } from '../src/max-compact/live-mcp-bench.ts'

function folderOf(files: Record<string, unknown>) {
  const folder = mkdtempSync(join(tmpdir(), 'lean-recall-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  writeFiles(folder, Object.fromEntries(Object.entries(files).map(([path, json]) => [path, JSON.stringify(json)])))
  return folder
}

test("the benchmark's own files give the same data as the simple shape", () => {
  const tool = { name: 'brew', description: 'Makes tea.', inputSchema: { type: 'object' } }
  const calling = (name, query) => ({ tool_calls: [{ function: { name, arguments: JSON.stringify({ query }) } }] })
  const search = calling('route', '<tool_assistant>\nserver: a kitchen\ntool: make tea\n</tool_assistant>')
  const run = (Tools) => ({ 'Annotator Metadata': { Tools }, messages: [{}, search, calling('execute-tool', 'x')] })
  const checkout = folderOf({
    'tools/LiveMCPTool/tools.json': [{ tools: { kettle: { tools: [tool] } } }],
    'baseline/output/run.json': [run('1. brew \n2. absent\n3. brew\n'), run('1. absent')],
  })
  const data = {
    catalog: [{ ...tool, server: 'kettle' }],
    tasks: [{ queries: ['make tea (a kitchen)'], gold: ['brew'] }],
  }
  expect(readLiveMcpBench(checkout)).toEqual(data)
  expect(readLiveMcpBench(folderOf({ 'catalog.json': data.catalog, 'tasks.json': data.tasks }))).toEqual(data)
  expect(() => readLiveMcpBench(folderOf({}))).toThrow('neither catalog.json nor tools/LiveMCPTool/tools.json')
})
