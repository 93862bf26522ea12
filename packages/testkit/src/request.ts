export interface WireTool {
  name: string
  description: string
  parameters: Record<string, unknown>
}

export interface WireMessage {
  /** `system` is new system text, or an added tool as its JSON, on a model that takes those in its history. */
  role: 'user' | 'assistant' | 'tool' | 'system'
  /** Its text; an image reads `[image]`, and an assistant's tool call is its name and JSON. */
  text: string
}

/** One request of the host. */
export interface ModelRequest {
  model: string
  system: string
  /** The tools of the cached prefix. */
  tools: WireTool[]
  /** The tools that the model meets in its history. */
  added: WireTool[]
  messages: WireMessage[]
  /** The body as it was sent. It also carries new events of the session's log, which the model does not read. */
  raw: string
}

/** The name of the host's shell tool on this system. */
export const SHELL: 'pwsh' | 'bash' = process.platform === 'win32' ? 'pwsh' : 'bash'

/** Every tool that the model can call by its own name. */
export function toolNames({ tools, added }: ModelRequest): string[] {
  return [...tools, ...added].map(({ name }) => name)
}

/** The system text in force. Flash gets a changed one as a message, and `system` stays as it first was. */
export function currentSystem({ system, messages }: ModelRequest): string {
  return messages.findLast(({ role, text }) => role === 'system' && !text.startsWith('{"name":'))?.text ?? system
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
