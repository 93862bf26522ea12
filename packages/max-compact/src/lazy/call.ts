import { defineTool } from '@deepseek-ai/dsh-tools'
import {
  type Agent,
  callTool,
  type Catalog,
  type ContentBlock,
  type Context,
  nearest,
  type ToolDefinition,
  type ToolExecution,
  type ToolExecutionResult,
} from '@dsh-lean/core/internal'
import type { Surfaces } from '../surface/mount.ts'
import { shortName } from './families.ts'
import { CALL, CALL_SCHEMA, DISCOVER } from './gateway-schemas.ts'
import { argumentsOf, type Call } from './unwrap.ts'

export interface Gateway {
  tool: ToolDefinition
  /** Whether this execution is the real tool behind an `mc_call`. */
  carries(exec: ToolExecution): boolean
}

/** `mc_call`, and the listeners that make it transparent: the real tool's outcome is the call's outcome. */
export function mountGateway(ctx: Context, surfaces: Surfaces): Gateway {
  const running = new Map<string, Call>()
  const outcomes = new WeakMap<ToolExecution, ToolExecutionResult>()
  const keyOf = ({ agent, callId }: { agent?: Agent; callId?: string }) => `${agent?.id} ${callId}`

  const tool = defineTool({
    name: CALL,
    description: CALL_SCHEMA.description,
    parameters: { name: { type: 'string', required: true }, arguments: { type: 'json' } },
    output: {
      schema: { type: 'object', additionalProperties: false, properties: { content: JSON_VALUE, meta: JSON_VALUE } },
      render: (_, { content }) => content as unknown as ContentBlock[],
      presentationMeta: (_, { meta }) => meta,
    },
    presentCall: ({ name, arguments: rawInput }) => ({ card: 'generic', title: name, rawInput }),
    isConcurrencySafe({ name, arguments: given }) {
      const real = name === CALL ? undefined : ctx.tools.get(name, ctx.get('agents')?.currentInitiator())
      return real?.isConcurrencySafe?.(argumentsOf(given)) === true
    },
    async execute({ name, arguments: given, ...stray }, exec) {
      if (!exec.agent) throw new Error(`${CALL} needs an agent`)
      requireKnown(name, surfaces.of(exec.agent).catalog)
      if (Object.keys(stray).length > 0) {
        throw new Error(`put ${Object.keys(stray).join(', ')} inside "arguments": {"name":"${name}","arguments":{…}}`)
      }
      const call = { name, arguments: argumentsOf(given) }
      running.set(keyOf(exec), call)
      const outcome = await callTool(ctx, exec, call).finally(() => running.delete(keyOf(exec)))
      outcomes.set(exec, outcome)
      if (outcome.isError) throw new Error(outcome.error.message)
      for (const context of outcome.additionalContexts ?? []) exec.deferContext(context)
      if (outcome.concludesTurn) exec.concludeTurn()
      return { content: outcome.content as never, meta: outcome.meta ?? null }
    },
  })

  // A thrown error keeps only its message; the real failure also has content, a code and contexts.
  ctx.on('tools/execute', async (exec, next) => {
    const result = await next()
    const outcome = outcomes.get(exec)
    return outcome?.isError ? outcome : result
  })

  // Hooks, spilling and the repeat-call reminder have seen the real call, and must not count it twice.
  ctx.on('tools/post-execute', async (exec, _, next) => (outcomes.has(exec) ? { kind: 'accept' } : next()), {
    prepend: true,
  })

  // The approval panel reads a command from the logged call, which here is the wrapper.
  ctx.on(
    'approval/request',
    (request, next) => {
      const call = running.get(keyOf(request))
      const shown = call && `${call.name} ${JSON.stringify(call.arguments)}`
      if (shown) Object.assign(request, { reason: request.reason ? `${request.reason}\n${shown}` : shown })
      return next()
    },
    { prepend: true },
  )

  return { tool, carries: (exec) => running.get(keyOf(exec))?.name === exec.name }
}

const JSON_VALUE = { type: 'json', required: true } as const

function requireKnown(name: string, { inherited, own }: Catalog): void {
  if (name !== CALL && (inherited.has(name) || own.has(name))) return
  const names = [...own.keys(), ...inherited.keys()].filter((known) => known !== CALL)
  const byShortName = Map.groupBy(names, shortName)
  const sameTool = nearest(shortName(name), byShortName.keys(), 3).flatMap((short) => byShortName.get(short) ?? [])
  const near = [...new Set([...nearest(name, names, 1), ...sameTool])].slice(0, 5)
  const hint = near.length > 0 ? ` Did you mean: ${near.join(', ')}?` : ''
  throw new Error(`no tool "${name.slice(0, 200)}" is available to you.${hint} ${DISCOVER} searches by keyword.`)
}
