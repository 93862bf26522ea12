import { hash, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { rendered } from './meters.ts'
import type { ModelRequest } from './request.ts'
import { type Answer, parseRequest, streamAnswer } from './wire.ts'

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
  /** The usage that was reported for each request. */
  usage: WeakMap<ModelRequest, Answer['usage']>
  /** Counts the tokens of that usage. It is rough by default, because the tokenizer is slow. */
  count: (text: string) => number
  /** Empties the provider's cache, so that the next request misses. */
  forget(): void
  stop(): void
}

/** A digest for each way to cut the request short, from its first part to the whole of it. */
function prefixesOf(model: string, parts: string[]): string[] {
  let digest = model
  return parts.map((part) => (digest = hash('sha1', digest + part)))
}

/** A model on loopback. `improvise` answers the conversations that have no script, and `aside` the requests for titles and summaries. */
export async function startModel(
  improvise: (request: ModelRequest) => Reply = () => 'done',
  aside: (request: ModelRequest) => string = () => 'summary',
): Promise<Model> {
  const requests: ModelRequest[] = []
  const scripts = new Map<string, { steps: Script; seen: ModelRequest[] }>()
  const stored = new Set<string>()

  /** A request hits on the longest earlier request to that model, of any conversation, that it begins with. */
  function charge(request: ModelRequest, reply: Reply): Answer['usage'] {
    const parts = rendered(request)
    const prefixes = prefixesOf(request.model, parts)
    const cut = prefixes.findLastIndex((prefix) => stored.has(prefix)) + 1
    stored.add(prefixes.at(-1) ?? '')
    const size = (texts: string[]) => texts.reduce((sum, part) => sum + model.count(part), 0)
    const usage = {
      hit: size(parts.slice(0, cut)),
      miss: size(parts.slice(cut)),
      output: size([JSON.stringify(reply)]),
    }
    model.usage.set(request, usage)
    return usage
  }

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
    const reply = await replyTo(request)
    if (typeof reply === 'object' && 'status' in reply) {
      response.writeHead(reply.status).end(JSON.stringify({ error: { message: reply.message ?? 'scripted failure' } }))
      return
    }
    const calls = typeof reply === 'string' ? [] : [reply].flat()
    const body = streamAnswer({
      reasoning: calls[0]?.think ?? '',
      text: typeof reply === 'string' ? reply : (calls[0]?.say ?? ''),
      calls: calls.map(({ tool, args = {} }) => ({
        // A session can outlive this process, and the web UI fails on an id that comes twice.
        id: `call_${randomUUID()}`,
        name: tool,
        json: typeof args === 'string' ? args : JSON.stringify(args),
      })),
      usage: charge(request, reply),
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

  const model: Model = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    on(message, script) {
      const seen: ModelRequest[] = []
      scripts.delete(message)
      scripts.set(message, { steps: [...script], seen })
      return seen
    },
    usage: new WeakMap(),
    count: (part) => Math.round(part.length / 4),
    forget: () => stored.clear(),
    stop: () => server.close().closeAllConnections(),
  }
  return model
}

function isSideRequest({ tools, messages }: ModelRequest): boolean {
  return !tools[0]?.name || messages.at(-1)?.text.includes('acting as a compaction engine') === true
}
