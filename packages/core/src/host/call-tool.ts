import type { Context, ToolExecution, ToolExecutionResult } from './types.ts'

/**
 * Runs a tool through the host's whole pipeline as if the model had made this call in place of `outer`.
 * It has no `parent`: a child call loses its card data, its workflow record and the repeat-call reminder.
 */
export function callTool(
  ctx: Context,
  outer: ToolExecution,
  call: { name: string; arguments: unknown },
): Promise<ToolExecutionResult> {
  const { agent, callId, signal } = outer
  return ctx.tools.execute({ ...call, agent, callId, signal })
}
