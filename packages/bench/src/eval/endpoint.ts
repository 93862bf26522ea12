// The model's endpoint. The host reaches it only through a relay in this process, which alone knows the key.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import http from 'node:http'
import https from 'node:https'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { causeOf } from '@dsh-lean/core/internal'

export const PROTOCOLS = ['openai-completions', 'openai-responses', 'anthropic-messages'] as const

export interface Endpoint {
  baseUrl: string
  model: string
  /** `deepseek` is the host's own adapter. The others go through its llm-pi-ai row. */
  api: 'deepseek' | (typeof PROTOCOLS)[number]
  contextWindow?: number
  maxOutput?: number
}

export interface Relay extends Disposable {
  origin: string
  /** What the host sends in place of the key. It is worth nothing once the run is over. */
  pass: string
  /** Takes the key out of a text. */
  redact(text: string): string
}

/** The variable that gives the host the relay's pass. The host keeps names with KEY from the model's commands. */
export const PASS_VARIABLE = 'EVAL_RELAY_KEY'

/** Anything shorter is a placeholder for a local server, such as `none`, and may well occur in ordinary text. */
const SHORTEST_KEY = 8

/** The config, by row id, that makes `endpoint` the model of every session. */
export function rowConfig({ baseUrl, model, api, contextWindow, maxOutput }: Endpoint): Record<string, unknown> {
  const route = { baseURL: baseUrl, apiKeyEnv: PASS_VARIABLE }
  if (api === 'deepseek') {
    return { 'llm-deepseek': route, 'agent-default-model': { provider: 'deepseek-official', model } }
  }
  const models = [{ id: model, contextWindow, maxTokens: maxOutput }]
  return {
    'llm-pi-ai': { providers: { evaluated: { ...route, api, models } } },
    'agent-default-model': { provider: 'evaluated', model },
  }
}

/**
 * The host's `read` tool can open any file, its own environment included. So the host is never given the key, and
 * should a tool come upon the key elsewhere, the relay takes it out before the model sees it.
 */
export async function startRelay(baseUrl: string, key: string): Promise<Relay> {
  const { protocol, hostname, port } = new URL(baseUrl)
  const pass = randomUUID()
  const redact = (content: string) => (key.length < SHORTEST_KEY ? content : content.replaceAll(key, '[key]'))

  async function forward(incoming: http.IncomingMessage, response: http.ServerResponse) {
    const { host: _host, 'content-length': _length, 'transfer-encoding': _encoding, ...headers } = incoming.headers
    const credential = ['authorization', 'x-api-key'].find((name) => headers[name]?.includes(pass))
    if (!credential) return void response.writeHead(403).end()
    if (key) headers[credential] = String(headers[credential]).replace(pass, () => key)
    else delete headers[credential]

    const body = redact(await text(incoming))
    // Node wants an IPv6 address without its brackets.
    const target = { hostname: hostname.replace(/^\[|\]$/g, ''), port, path: incoming.url }
    const outgoing = (protocol === 'https:' ? https : http).request({ ...target, method: incoming.method, headers })
    // A reply that nobody waits for would still be billed.
    response.once('close', () => outgoing.destroy())
    outgoing.on('error', () => response.headersSent && response.destroy())
    const [reply] = (await once(outgoing.end(body), 'response')) as [http.IncomingMessage]
    await pipeline(reply, response.writeHead(reply.statusCode ?? 502, reply.headers))
  }

  const server = http.createServer((incoming, response) => {
    forward(incoming, response).catch((error: unknown) => {
      if (response.headersSent) return
      const cause = causeOf(error instanceof AggregateError ? error.errors[0] : error)
      const body = JSON.stringify({ error: { message: `${baseUrl} cannot be reached: ${cause}` } })
      response.writeHead(502, { 'content-type': 'application/json' }).end(body)
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { origin, pass, redact, [Symbol.dispose]: () => server.close().closeAllConnections() }
}
