import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { cachedPart, rendered } from './meters.ts'
import type { ModelRequest } from './request.ts'
import { parseRequest, streamAnswer } from './wire.ts'

interface Call {
  tool: string
  /** A string is sent as it is, so it may be malformed. */
  args?: object | string
  /** Words that come before the call. */
  say?: string
  /** Reasoning that comes before those words. */
  think?: string
}

/** Words, a tool call, parallel calls, or an HTTP failure. */
export type Reply = string | Call | Call[] | { status: number; message?: string }

/** The model's side of a conversation, a step an entry. Past its end the model says "done". */
export type Script = (Reply | ((request: ModelRequest) => Reply | Promise<Reply>))[]

export interface Model {
  url: string
  /** Every agent step so far. Titles, summaries and web searches are not among them. */
  requests: ModelRequest[]
  /**
   * Plays `script` to the conversation whose user says exactly `message`, such as a subagent given that prompt.
   * Returns a list that fills with its requests.
   */
  on(message: string, script: Script): ModelRequest[]
  stop(): void
}

/** The usage that the model reports need only be plausible, and the tokenizer is slow. */
const roughTokens = (parts: string[]) => Math.round(parts.join('').length / 4)

/** A model on loopback. `improvise` answers the conversations that have no script, and `aside` the requests for titles and summaries. */
export async function startModel(
  improvise: (request: ModelRequest) => Reply = () => 'done',
  aside: (request: ModelRequest) => string = () => 'summary',
): Promise<Model> {
  const requests: ModelRequest[] = []
  const scripts = new Map<string, { steps: Script; seen: ModelRequest[] }>()

  function replyTo(request: ModelRequest): Reply | Promise<Reply> {
    if (isSideRequest(request)) return aside(request)
    requests.push(request)
    const cue = request.messages.findLast((message) => message.role === 'user' && scripts.has(message.text))
    // Compaction can drop the cue in mid-turn; the turn is then the newest one.
    const wasCompacted = request.messages[0]?.text.includes('summary') === true
    const script = cue ? scripts.get(cue.text) : wasCompacted ? [...scripts.values()].at(-1) : undefined
    script?.seen.push(request)
    const step = script?.steps.shift() ?? improvise
    return typeof step === 'function' ? step(request) : step
  }

  async function serve(incoming: IncomingMessage, response: ServerResponse) {
    if (!/\/messages(\?|$)/.test(incoming.url ?? '')) return void response.writeHead(404).end()
    const request = parseRequest(await text(incoming))
    const previous = requests.at(-1)
    const reply = await replyTo(request)
    if (typeof reply === 'object' && 'status' in reply) {
      response.writeHead(reply.status).end(JSON.stringify({ error: { message: reply.message ?? 'scripted failure' } }))
      return
    }
    const calls = typeof reply === 'string' ? [] : [reply].flat()
    const hit = roughTokens(cachedPart(previous, request))
    const body = streamAnswer({
      reasoning: calls[0]?.think ?? '',
      text: typeof reply === 'string' ? reply : (calls[0]?.say ?? ''),
      calls: calls.map(({ tool, args = {} }) => ({
        // A session can outlive this process, and the web UI fails on an id that comes twice.
        id: `call_${randomUUID()}`,
        name: tool,
        json: typeof args === 'string' ? args : JSON.stringify(args),
      })),
      usage: { hit, miss: roughTokens(rendered(request)) - hit, output: roughTokens([JSON.stringify(reply)]) },
    })
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(body)
  }

  const server = createServer((incoming, response) => {
    // 400 is not retried, so a script that throws ends the turn with its message.
    serve(incoming, response).catch((error: unknown) =>
      response.writeHead(400).end(JSON.stringify({ error: { message: String(error) } })),
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    on(message, script) {
      const seen: ModelRequest[] = []
      scripts.delete(message)
      scripts.set(message, { steps: [...script], seen })
      return seen
    },
    stop: () => server.close().closeAllConnections(),
  }
}

function isSideRequest({ tools, messages }: ModelRequest): boolean {
  return !tools[0]?.name || messages.at(-1)?.text.includes('acting as a compaction engine') === true
}
