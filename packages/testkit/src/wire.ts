// The Messages API, which the host speaks to DeepSeek.
import type { ModelRequest, WireMessage, WireTool } from './request.ts'

interface Block {
  type: string
  text?: string
  thinking?: string
  name?: string
  input?: unknown
  content?: Content
  tool?: { name: string }
}
type Content = string | Block[]

interface Body {
  model: string
  system?: Content
  messages: { role: 'user' | 'assistant' | 'system'; content: Content }[]
  tools?: { name: string; description: string; input_schema?: WireTool['parameters']; defer_loading?: boolean }[]
}

function textOf(content: Content = ''): string {
  if (typeof content === 'string') return content
  const texts = content.map((block) => {
    if (block.type === 'tool_use') return `${block.name} ${JSON.stringify(block.input)}`
    return block.type === 'tool_result' ? textOf(block.content) : (block.text ?? block.thinking ?? `[${block.type}]`)
  })
  return texts.filter(Boolean).join('\n')
}

export function parseRequest(raw: string): ModelRequest {
  const body = JSON.parse(raw) as Body
  // A tool with no schema, such as web search, is one that the provider runs.
  const toolsWhere = (isDeferred: boolean) =>
    (body.tools ?? []).flatMap(({ name, description, input_schema: parameters, defer_loading = false }) =>
      parameters && defer_loading === isDeferred ? { name, description, parameters } : [],
    )
  const added = toolsWhere(true)

  // The format joins neighbouring messages into one, so each block becomes a message again.
  function split({ role, content }: Body['messages'][number]): WireMessage[] {
    if (role === 'assistant' || typeof content === 'string') return [{ role, text: textOf(content) }]
    return content.map((block) => {
      const addition = block.type === 'tool_addition' && added.find(({ name }) => name === block.tool?.name)
      if (addition) return { role, text: JSON.stringify(addition) }
      return { role: block.type === 'tool_result' ? 'tool' : role, text: textOf([block]) }
    })
  }

  const { model, system, messages } = body
  return { raw, model, system: textOf(system), tools: toolsWhere(false), added, messages: messages.flatMap(split) }
}

export interface Answer {
  reasoning: string
  text: string
  calls: { id: string; name: string; json: string }[]
  usage: { hit: number; miss: number; output: number }
}

/** The server-sent events that carry an answer. */
export function streamAnswer({ reasoning: thinking, text, calls, usage: { hit, miss, output } }: Answer): string {
  const blocks = [
    ...(thinking ? [{ start: { type: 'thinking', thinking: '' }, delta: { type: 'thinking_delta', thinking } }] : []),
    ...(text ? [{ start: { type: 'text', text: '' }, delta: { type: 'text_delta', text } }] : []),
    ...calls.map(({ id, name, json }) => ({
      start: { type: 'tool_use', id, name, input: {} },
      delta: { type: 'input_json_delta', partial_json: json },
    })),
  ]
  const usage = { input_tokens: miss, cache_read_input_tokens: hit, output_tokens: output }
  const events = [
    { type: 'message_start', message: { id: 'scripted', type: 'message', role: 'assistant', content: [], usage } },
    ...blocks.flatMap(({ start, delta }, index) => [
      { type: 'content_block_start', index, content_block: start },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ]
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('')
}
