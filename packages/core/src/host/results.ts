import type { ContentBlock, SessionEvent } from './types.ts'

export interface LoggedResult {
  callId: string
  isError: boolean
  content: readonly ContentBlock[]
}

/** The outcome that a `tool/result` event records. */
export function toolResultOf(event: SessionEvent<'tool/result'>): LoggedResult {
  const [block] = event.data.message.content
  return { callId: block.toolCallId, isError: block.isError === true, content: block.content }
}
