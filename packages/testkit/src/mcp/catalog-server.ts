// An MCP server over stdio that offers the tools listed in a JSON file and echoes each call.
// It announces a new list when the file changes.
import { readFileSync, watchFile } from 'node:fs'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import type { McpTool } from './rows.ts'

const [, , path = ''] = process.argv
const tools = () => JSON.parse(readFileSync(path, 'utf8')) as McpTool[]

const server = new Server({ name: 'catalog', version: '1.0.0' }, { capabilities: { tools: { listChanged: true } } })
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools() }))
server.setRequestHandler(
  CallToolRequestSchema,
  ({ params }) =>
    tools().find(({ name }) => name === params.name)?.result ?? {
      content: [{ type: 'text', text: `${params.name} ran with ${JSON.stringify(params.arguments)}` }],
    },
)
watchFile(path, { interval: 50, persistent: false }, () => void server.sendToolListChanged())
await server.connect(new StdioServerTransport())
