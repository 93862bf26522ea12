import type { WireMessage, WireTool } from '../request.ts'
import type { WireFormat } from './format.ts'

interface Block {
  type: string
  text?: string
  name?: string
  input?: unknown
  content?: Content
}
type Content = string | Block[]

interface Body {
  model: string
  system?: Content
  messages: { role: 'user' | 'assistant' | 'system'; content: Content }[]
  tools?: { name: string; description: string; input_schema?: WireTool['parameters'] }[]
}

function textOf(content: Content = ''): string {
  if (typeof content === 'string') return content
  const texts = content.map((block) => {
    if (block.type === 'tool_use') return `${block.name} ${JSON.stringify(block.input)}`
    return block.type === 'tool_result' ? textOf(block.content) : (block.text ?? `[${block.type}]`)
  })
  return texts.filter(Boolean).join('\n')
}

/** This format joins tool results and the user messages after them into one, so each block is a message again. */
function split({ role, content }: Body['messages'][number]): WireMessage[] {
  if (role !== 'user' || typeof content === 'string') return [{ role, text: textOf(content) }]
  return content.map((block) => ({ role: block.type === 'tool_result' ? 'tool' : 'user', text: textOf([block]) }))
}

export const messages: WireFormat = {
  parse(raw) {
    const body = JSON.parse(raw) as Body
    return {
      raw,
      model: body.model,
      system: textOf(body.system),
      // A tool with no schema, such as web search, is one that the provider runs.
      tools: (body.tools ?? []).flatMap(({ name, description, input_schema: parameters }) =>
        parameters ? { name, description, parameters } : [],
      ),
      messages: body.messages.flatMap(split),
    }
  },

  stream({ text, calls, usage: { hit, miss } }) {
    const blocks = [
      ...(text === '' ? [] : [{ start: { type: 'text', text: '' }, delta: { type: 'text_delta', text } }]),
      ...calls.map(({ id, name, json }) => ({
        start: { type: 'tool_use', id, name, input: {} },
        delta: { type: 'input_json_delta', partial_json: json },
      })),
    ]
    const usage = { input_tokens: miss, cache_read_input_tokens: hit, output_tokens: 1 }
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
  },
}
