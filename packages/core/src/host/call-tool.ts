import type { Context, ToolExecution, ToolExecutionResult } from './types.ts'

/** The tool service of hosts that run calls only in batches, through an executor or a root registry. */
interface BatchTools {
  execute(batch: {
    calls: { type: 'tool-call'; id: string; name: string; arguments: string }[]
    agent: ToolExecution['agent']
    signal: AbortSignal
    toolSet: unknown
  }): Promise<{ results: [{ result: ToolExecutionResult }] }>
}

function takesBatches(tools: object): tools is BatchTools {
  return 'setExecutor' in tools || 'setRoot' in tools
}

/**
 * Runs a tool through the host's whole pipeline as if the model had made this call in place of `outer`.
 * It has no `parent`: a child call loses its card data, its workflow record and the repeat-call reminder.
 */
export async function callTool(
  ctx: Context,
  outer: ToolExecution & { toolSet?: unknown },
  call: { name: string; arguments: unknown },
): Promise<ToolExecutionResult> {
  const { agent, callId, signal, toolSet } = outer
  const tools: object = ctx.tools
  if (!takesBatches(tools)) return ctx.tools.execute({ ...call, agent, callId, signal })
  const block = { type: 'tool-call' as const, id: callId, name: call.name, arguments: JSON.stringify(call.arguments) }
  // A tool with a condition runs only with the set that admitted it.
  const { results } = await tools.execute({ calls: [block], agent, signal, toolSet })
  return results[0].result
}
