// An MCP server that loads on demand: a section names its tools, and its loader registers them on the calling agent.
import type { Context } from '@deepseek-ai/cordis'
import { onService } from '../patch.ts'

interface Scope {
  tools: { register(tool: object): void; view(agent: unknown): { visible: Map<string, unknown> } }
  systemPrompt: { section(section: object): void }
}

const LOADER = 'mcp__docs__load_tools'
const CATALOG = `The MCP server docs has these tools, which ${LOADER} loads:\n- lookup: Looks a word up.`

function tool(name: string, description: string, run: (agentScope: Scope) => string): object {
  return {
    name,
    description,
    parameters: { type: 'object', properties: {} },
    output: { schema: { type: 'string' }, render: (_: unknown, text: string) => [{ type: 'text', text }] },
    execute: (_: unknown, { agent }: { agent: { ctx: Scope } }) => Promise.resolve(run(agent.ctx)),
  }
}

function load({ tools }: Scope): string {
  tools.register(tool('mcp__docs__lookup', 'Looks a word up.', () => 'The word is in the docs.'))
  return 'Loaded: mcp__docs__lookup.'
}

onService<{ ctx: Context }>('tools', ({ ctx }) => {
  void ctx.inject(['tools', 'systemPrompt'], (scope) => {
    const { tools, systemPrompt } = scope as unknown as Scope
    tools.register(tool(LOADER, 'Loads tools of the MCP server docs.', load))
    // Like all of a tool's guidance, the section is empty for an agent whose mask hides the tool.
    const text = ({ agent }: { agent: unknown }) => (tools.view(agent).visible.has(LOADER) ? CATALOG : '')
    systemPrompt.section({ name: 'mcp:docs:tools', order: 3100, interpolate: false, text })
  })
})
