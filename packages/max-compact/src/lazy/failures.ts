import {
  contain,
  type Context,
  textOf,
  type ToolExecution,
  type ToolExecutionResult,
  type ToolSchema,
} from '@dsh-lean/core/internal'
import type { Surfaces } from '../surface/mount.ts'
import { hasManual } from './activity.ts'
import type { Gateway } from './call.ts'
import type { Manuals } from './guidance.ts'
import { problemWith } from './validate.ts'

/** A shell reports a timeout or a denial in a result that is no error. An exit code is the command's failure, not the tool's. */
function hasFailed({ name }: ToolExecution, { isError, content }: ToolExecutionResult): boolean {
  return isError || (/^(bash|pwsh)$/.test(name) && /^\[(timed out|sandbox:)/m.test(textOf(content)))
}

/** Checks the arguments of calls made without a schema in sight, and answers a failure with the tool's manual. */
export function mountFailureHelp(ctx: Context, surfaces: Surfaces, gateway: Gateway, manuals: Manuals): void {
  const invalid = new WeakSet<ToolExecution>()

  function toCheck(exec: ToolExecution): ToolSchema | undefined {
    if (!exec.agent || !surfaces.isOn()) return undefined
    const surface = surfaces.of(exec.agent)
    return gateway.carries(exec) || !surface.isListed(exec.name) ? surface.catalog.inherited.get(exec.name) : undefined
  }

  function manualFor(exec: ToolExecution, result: ToolExecutionResult): string | undefined {
    const { agent, name } = exec
    if (!agent || exec.signal.aborted || !surfaces.isOn() || !hasFailed(exec, result)) return undefined
    const surface = surfaces.of(agent)
    const tool = surface.catalog.inherited.get(name)
    if (!tool) return undefined
    const isUnread = (!surface.isListed(name) || surface.isShortened(name)) && !hasManual(agent, tool)
    return isUnread || invalid.has(exec) ? manuals(agent, tool) : undefined
  }

  // First in line, so that nobody is asked to approve a call that cannot run.
  ctx.on(
    'tools/pre-execute',
    async (exec, next) => {
      const tool = contain(ctx, () => toCheck(exec))
      const problem = tool && (await problemWith(tool, exec.arguments))
      if (!problem) return next()
      invalid.add(exec)
      return { kind: 'deny', reason: `invalid arguments for ${exec.name}: ${problem}` }
    },
    { prepend: true },
  )

  ctx.on('tools/post-execute', async (exec, result, next) => {
    const decision = await next()
    if (decision.kind !== 'accept') return decision
    const manual = contain(ctx, () => manualFor(exec, result))
    if (manual === undefined) return decision
    const { content = result.content, additionalContexts } = decision
    return { kind: 'accept', content: [...content, { type: 'text', text: `\n${manual}` }], additionalContexts }
  })
}
