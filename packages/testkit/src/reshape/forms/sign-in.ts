// The printed address holds a token that buys a cookie, the old session API is gone, and `sessionController` is there.
import { randomUUID } from 'node:crypto'
import { type IncomingMessage, Server, type ServerResponse } from 'node:http'
import { onBoot, wrap } from '../patch.ts'

const token = randomUUID()
const cookie = `dsh-session=${randomUUID()}`

wrap(console, 'log', (log, _, ...parts: unknown[]) =>
  log(...parts.map((part) => String(part).replace(/^dsh web: \S+/, `$&/?token=${token}`))),
)

const server = Server.prototype as { emit(event: string, request: IncomingMessage, response: ServerResponse): unknown }
wrap(server, 'emit', (emit, _, ...args) => {
  const [event, request, response] = args
  if (event === 'upgrade') return request.destroy()
  if (event !== 'request') return emit(...args)
  if (request.url === `/?token=${token}`) {
    return response.writeHead(303, { location: './', 'set-cookie': `${cookie}; HttpOnly` }).end()
  }
  if (request.headers.cookie !== cookie) return response.writeHead(401).end()
  return request.url?.startsWith('/api/') ? response.writeHead(404).end() : emit(...args)
})

type Method = (request: object) => Promise<{ result: { ok: boolean; value: unknown; error: { message: string } } }>

onBoot((root) => {
  async function call(method: 'create' | 'prompt', payload: object) {
    const { sessions } = root.get('apiProxy') as { sessions: Record<typeof method, Method> }
    const { result } = await sessions[method]({ rpcId: randomUUID(), payload })
    if (!result.ok) throw new Error(result.error.message)
    return result.value
  }
  root.provide('sessionController', {
    create: (request: object) => call('create', request),
    prompt: (request: object) => call('prompt', request),
  })
})
