import { boot, evaluate, type HomeOptions, type McpTool, probe, type Rig } from '@dsh-lean/testkit'

/** The row of each setup that is compared. The stock host has no plugin at all. */
const SETUPS = {
  stock: undefined,
  native: { lazy: { enabled: true, mode: 'native' }, diet: true },
  stable: { lazy: { enabled: true, mode: 'stable' }, diet: true },
  'lazy alone': { lazy: { enabled: true } },
  '/mc on': { lazy: { enabled: true }, diet: true },
}
export type Setup = keyof typeof SETUPS

export function bootAs(setup: Setup, { rows = [], ...options }: HomeOptions = {}): Promise<Rig> {
  const row = SETUPS[setup]
  const plugin = row && { plugins: ['max-compact'], config: { 'max-compact': row } }
  return boot({ ...options, ...plugin, rows: [...rows, probe] })
}

/** Registers the tools of many servers under their MCP names, without starting a process for each. */
export async function registerTools(rig: Rig, tools: (McpTool & { server: string })[]): Promise<void> {
  await evaluate(
    rig,
    (ctx, list) => {
      for (const { server, name, description, inputSchema } of list) {
        ctx.tools.register({
          name: `mcp__${server}__${name}`.replace(/[^\w-]/g, '_'),
          description: description ?? '',
          parameters: inputSchema,
          output: { schema: { type: 'string' }, render: () => [] },
          execute: () => Promise.resolve(''),
        })
      }
    },
    tools,
  )
}
