import type { ContentBlock, SessionEvent } from './types.ts'

export interface LoggedResult {
  callId: string
  isError: boolean
  content: readonly ContentBlock[]
}

interface HostResult {
  toolCallId: string
  isError?: boolean
  content: readonly ContentBlock[]
}

/** The outcome that a `tool/result` event records: its message on later hosts, and that message's one block on early ones. */
export function toolResultOf(event: SessionEvent<'tool/result'>): LoggedResult {
  const message = event.data.message as HostResult | { content: readonly [HostResult] }
  const { toolCallId, isError = false, content } = 'toolCallId' in message ? message : message.content[0]
  return { callId: toolCallId, isError, content }
}
