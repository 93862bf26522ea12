import type { StreamChunk } from '@deepseek-ai/dsh-llm'
import { contain } from '../errors.ts'
import type { Agent, Context } from './types.ts'

/** What a model takes at the end of its history, where it costs no cache hit. */
export interface ModelUpdates {
  tools: boolean
  systemText: boolean
}

interface ModelSelection {
  provider: string
  model: string
}

/** The model that the user chose, where the host says so before an assembly. DSH 0.2.1 does not. */
export function selectionOf(
  agent: Agent & { model?: { current(): ModelSelection | undefined } },
): ModelSelection | undefined {
  return agent.model?.current()
}

const NONE: ModelUpdates = { tools: false, systemText: false }

/**
 * Asks the host, in each assembly, about the model that the request is for. Returns a reader of the latest answer.
 * Hooks that are prepended after this call already have that assembly's.
 */
export function watchModel(ctx: Context): (agent: Agent) => ModelUpdates {
  const latest = new WeakMap<Agent, ModelUpdates>()
  const resolveModel = async (provider: string, model: string) => ctx.get('llm')?.resolveModelInfo(provider, model)

  async function learn(agent: Agent, { provider = '', model = '' }: Partial<ModelSelection>): Promise<undefined> {
    // The request itself will report a model that cannot be resolved.
    const info = await resolveModel(provider, model).catch(() => undefined)
    latest.set(agent, { tools: info?.toolUpdate !== undefined, systemText: info?.systemPromptUpdate === 'in-history' })
  }

  // Later hosts list the tools before any hook runs, so the first request needs an earlier answer.
  ctx.on('agent/created', ({ agent }) => {
    const selection = selectionOf(agent)
    return selection && learn(agent, selection)
  })
  ctx.on(
    'system-prompt/assemble',
    async (_, { agent }, next) => {
      const assembly = await next()
      // The host has just put the user's choice of model here.
      if (agent) await learn(agent, assembly.variables)
      return assembly
    },
    { prepend: true },
  )
  return (agent) => latest.get(agent) ?? NONE
}

/** A tool call as the model wrote it. `arguments` is JSON, which may be malformed. */
interface WrittenCall {
  name: string
  arguments: string
}

/** Lets `replace` put another call in place of each call of `tool` in a model's reply, before the host logs or runs it. */
export function replaceCalls(
  ctx: Context,
  tool: string,
  replace: (agent: Agent, json: string) => WrittenCall | undefined,
): void {
  ctx.on('llm/stream', ({ sessionId }, next) => {
    const agent = sessionId && ctx.get('agents')?.get(sessionId)
    return agent ? withCallsReplaced(next(), tool, (json) => contain(ctx, () => replace(agent, json))) : next()
  })
}

/** Holds back the chunks of each call of `tool` until its arguments are whole. */
async function* withCallsReplaced(
  stream: AsyncIterable<StreamChunk>,
  tool: string,
  replace: (json: string) => WrittenCall | undefined,
): AsyncGenerator<StreamChunk> {
  const held = new Map<number, StreamChunk[]>()
  for await (const chunk of stream) {
    if (chunk.type === 'tool-call-delta' && (chunk.name === tool || held.has(chunk.index))) {
      if (!held.get(chunk.index)?.push(chunk)) held.set(chunk.index, [chunk])
    } else if (chunk.type === 'block-end' && chunk.block.type === 'tool-call' && chunk.block.name === tool) {
      const { index, block } = chunk
      const call = { ...block, ...replace(block.arguments) }
      held.delete(index)
      yield { type: 'tool-call-delta', index, id: call.id, name: call.name, argumentsDelta: call.arguments }
      yield { ...chunk, block: call }
    } else {
      // A reply that was cut short keeps the part of a call that it had.
      if (chunk.type === 'finish') yield* [...held.values()].flat()
      yield chunk
    }
  }
}
