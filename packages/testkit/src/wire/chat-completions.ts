import type { WireMessage, WireTool } from '../request.ts'
import type { WireFormat } from './format.ts'

interface Message {
  role: WireMessage['role']
  content: string | { text?: string }[] | null
  tool_calls?: { function: { name: string; arguments: string } }[]
}

function textOf({ content, tool_calls: calls = [] }: Message): string {
  const parts = typeof content === 'string' ? [content] : (content ?? []).map((part) => part.text ?? '[image]')
  return [...parts, ...calls.map((call) => `${call.function.name} ${call.function.arguments}`)]
    .filter(Boolean)
    .join('\n')
}

export const chatCompletions: WireFormat = {
  parse(raw) {
    const body = JSON.parse(raw) as { model: string; messages: Message[]; tools?: { function: WireTool }[] }
    return {
      raw,
      model: body.model,
      system: body.messages
        .filter(({ role }) => role === 'system')
        .map(textOf)
        .join('\n'),
      tools: (body.tools ?? []).map((tool) => tool.function),
      messages: body.messages.flatMap((message) =>
        message.role === 'system' ? [] : { role: message.role, text: textOf(message) },
      ),
    }
  },

  stream({ text, calls, usage: { hit, miss } }) {
    const toolCalls = calls.map(({ id, name, json }, index) => ({
      index,
      id,
      type: 'function',
      function: { name, arguments: json },
    }))
    const chunks = [
      { choices: [{ index: 0, delta: { content: text, ...(calls.length > 0 && { tool_calls: toolCalls }) } }] },
      {
        choices: [{ index: 0, delta: {}, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }],
        usage: { prompt_tokens: hit + miss, prompt_cache_hit_tokens: hit, completion_tokens: 1 },
      },
    ]
    return [...chunks.map((chunk) => JSON.stringify(chunk)), '[DONE]'].map((data) => `data: ${data}\n\n`).join('')
  },
}
