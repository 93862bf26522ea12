import type { ComponentType } from 'react'
import { type ClientContext, mountSlot } from './host.tsx'

const SLOT = 'tool.call.toolview'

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

interface HostBlock {
  argsRaw?: string
  call?: { argsRaw: string } | null
  content?: readonly { type: string; text?: string }[]
  isError?: boolean
  meta?: unknown
}

type HostProps = { sessionId: string } & ({ call: ToolCall } | { callId: string; block: HostBlock })

/** Marks the views that need nothing but a `ToolCall`. Each plugin has its own copy of core, hence a shared symbol. */
const PORTABLE = Symbol.for('dsh-lean.tool-view')

function toToolCall(callId: string, { argsRaw, call, content, isError = false, meta }: HostBlock): ToolCall {
  const text = content?.map((block) => block.text ?? `[${block.type}]`).join('\n')
  return {
    callId,
    argsRaw: argsRaw ?? call?.argsRaw ?? '',
    result: text === undefined ? undefined : { isError, text, meta },
  }
}

export function mountToolView(ctx: ClientContext, tool: string, View: ComponentType<ToolViewProps>): void {
  const registered = mountSlot(ctx, { name: SLOT, key: tool }, (props: HostProps) => (
    <View call={'call' in props ? props.call : toToolCall(props.callId, props.block)} sessionId={props.sessionId} />
  ))
  Object.assign(registered, { [PORTABLE]: true })
}

/** The view that any dsh-lean plugin mounted for `tool`, so that a call through a gateway keeps its card. */
export function toolViewOf(ctx: ClientContext, tool: string): ComponentType<ToolViewProps> | undefined {
  const view = ctx.slots.entries(SLOT).find(({ options }) => options.key === tool)?.component
  return typeof view === 'function' && PORTABLE in view ? (view as unknown as ComponentType<ToolViewProps>) : undefined
}
