import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Row } from '../home.ts'

export interface McpTool {
  name: string
  description: string
  inputSchema: { type: 'object' } & Record<string, unknown>
  /** What a call returns, in place of the echo. */
  result?: Record<string, unknown>
}

function stdioRow(serverName: string, args: string[], env: Record<string, string> = {}): Row {
  const config = { transport: 'stdio', serverName, command: process.execPath, args, env, failOnStartupError: true }
  return { id: `mcp-${serverName}`, name: '@deepseek-ai/dsh-mcp-client', config }
}

let scratch: string | undefined

function scratchFolder(): string {
  if (scratch === undefined) {
    const folder = (scratch = mkdtempSync(join(tmpdir(), 'dsh-lean-mcp-')))
    process.once('exit', () => rmSync(folder, { recursive: true, force: true }))
  }
  return mkdtempSync(join(scratch, 'server-'))
}

/** A server that offers `tools`. `offer` changes them while it runs. */
export function catalogServer(serverName: string, tools: McpTool[]): { row: Row; offer(tools: McpTool[]): void } {
  const path = join(scratchFolder(), 'tools.json')
  const offer = (list: McpTool[]) => writeFileSync(path, JSON.stringify(list))
  offer(tools)
  return { row: stdioRow(serverName, [join(import.meta.dirname, 'catalog-server.ts'), path]), offer }
}

/** Five widely used servers, 98 tools in all. Listing their tools needs no network; call only `filesystem` and `memory`. */
export function fiveServers(): Row[] {
  const bin = (path: string) => join(import.meta.dirname, '../../node_modules', path)
  const folder = scratchFolder()
  return [
    stdioRow('github', [bin('@modelcontextprotocol/server-github/dist/index.js')]),
    stdioRow('filesystem', [bin('@modelcontextprotocol/server-filesystem/dist/index.js'), folder]),
    stdioRow('memory', [bin('@modelcontextprotocol/server-memory/dist/index.js')], {
      MEMORY_FILE_PATH: join(folder, 'memory.jsonl'),
    }),
    stdioRow('playwright', [bin('@playwright/mcp/cli.js')]),
    stdioRow('notion', [bin('@notionhq/notion-mcp-server/bin/cli.mjs')], { BASE_URL: 'http://127.0.0.1:9' }),
  ]
}

const VERBS = 'create list get update delete search export archive approve assign'.split(' ')
const NOUNS = (
  'invoice ticket customer order shipment contract report payment campaign meeting document sensor device ' +
  'vehicle course patient recipe playlist booking coupon survey warehouse supplier payroll incident'
).split(' ')

/** `count` distinct tools of ordinary size. */
export function syntheticTools(count: number): McpTool[] {
  return Array.from({ length: count }, (_, index) => {
    const verb = VERBS[index % VERBS.length]
    const noun = NOUNS[Math.floor(index / VERBS.length) % NOUNS.length]
    const region = Math.floor(index / (VERBS.length * NOUNS.length))
    return {
      name: `${verb}_${noun}_r${region}`,
      description: `${verb} a ${noun} record in region ${region}. Returns the ${noun} with its status, owner and history.`,
      inputSchema: {
        type: 'object',
        properties: {
          id: { type: 'string', description: `The id of the ${noun}.` },
          status: { type: 'string', enum: ['open', 'closed'], description: 'Only records in this status.' },
        },
        required: ['id'],
      },
    }
  })
}
