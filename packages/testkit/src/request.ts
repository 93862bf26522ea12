export interface WireTool {
  name: string
  description: string
  parameters: Record<string, unknown>
}

export interface WireMessage {
  /** `system` is an update that a later host sends in place of new system text. */
  role: 'user' | 'assistant' | 'tool' | 'system'
  /** Its text; an image reads `[image]`, and an assistant's tool call is its name and JSON. */
  text: string
}

/** One request of the host, the same for every wire format. */
export interface ModelRequest {
  model: string
  system: string
  tools: WireTool[]
  messages: WireMessage[]
  /** The body as it was sent. */
  raw: string
}

/** The name of the host's shell tool on this system. */
export const SHELL: 'pwsh' | 'bash' = process.platform === 'win32' ? 'pwsh' : 'bash'

export function toolNames(request: ModelRequest): string[] {
  return request.tools.map(({ name }) => name)
}

/** The text of the newest tool result that the model was shown. */
export function lastResult(request: ModelRequest): string {
  const result = request.messages.findLast(({ role }) => role === 'tool')
  if (!result) throw new Error('the request holds no tool result')
  return result.text
}

/** All history of a request as one text. */
export function transcript(request: ModelRequest): string {
  return request.messages.map(({ text }) => text).join('\n')
}
