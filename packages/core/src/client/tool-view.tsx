import type { ComponentType } from 'react'
import { isRecord } from '../record.ts'
import { type ClientContext, mountAfterTurn, mountSlot, type ToolBlock } from './host.tsx'

const SLOT = 'tool.call.toolview'
/** The tool through which max-compact runs deferred ones, as `{ name, arguments }`. */
const GATEWAY = 'mc_call'

/** One tool call, whichever way the host describes it. */
interface ToolCall {
  callId: string
  /** The model's JSON, which may be cut short or malformed. */
  argsRaw: string
  /** Absent while the call runs. */
  result?: { isError: boolean; text: string; meta: unknown }
}

export interface ToolViewProps {
  call: ToolCall
  sessionId: string
}

function toToolCall({ callId, argsRaw, call, content, isError = false, meta }: ToolBlock): ToolCall {
  const text = content?.map((block) => block.text ?? `[${block.type}]`).join('\n')
  return {
    callId,
    argsRaw: argsRaw ?? call?.argsRaw ?? '',
    result: text === undefined ? undefined : { isError, text, meta },
  }
}

export function mountToolView(ctx: ClientContext, tool: string, View: ComponentType<ToolViewProps>): void {
  mountSlot(ctx, { name: SLOT, key: tool }, ({ block, sessionId }: { block: ToolBlock; sessionId: string }) => (
    <View call={toToolCall(block)} sessionId={sessionId} />
  ))
}

/** Draws each finished call of `tool` below its turn too, however the model made it. */
export function mountToolViewAfterTurn(ctx: ClientContext, tool: string, View: ComponentType<ToolViewProps>): void {
  mountAfterTurn(ctx, tool, ({ sessionId, nodes }) =>
    nodes
      .flatMap((node) => (node.kind === 'tool-call' ? callsOf(tool, node.data.root) : []))
      .map((call) => <View key={call.callId} call={call} sessionId={sessionId} />),
  )
}

function callsOf(tool: string, block: ToolBlock): ToolCall[] {
  if (block.call?.name === tool) return [toToolCall(block)]
  const inner = block.call?.name === GATEWAY ? parseObject(block.call.argsRaw) : {}
  if (inner.name !== tool) return block.subCalls?.flatMap((subCall) => callsOf(tool, subCall)) ?? []
  const argsRaw = typeof inner.arguments === 'string' ? inner.arguments : JSON.stringify(inner.arguments ?? {})
  return [{ ...toToolCall(block), argsRaw }]
}

function parseObject(json: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(json)
    return isRecord(value) ? value : {}
  } catch {
    return {}
  }
}
