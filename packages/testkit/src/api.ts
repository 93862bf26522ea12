import { randomUUID } from 'node:crypto'
import { EventEmitter, once } from 'node:events'

/** Something that the host pushes to a page. */
export interface Frame {
  rpcId: string
  payload: { type: string; sessionId?: string } & Record<string, unknown>
}

/** The web host's API, as its own page uses it. */
export interface Api {
  /** A method of the host, or with a leading slash a plugin's `<channel>/<endpoint>`. */
  rpc<Value = unknown>(method: string, payload?: unknown): Promise<Value>
  /** Answers an approval or a question. */
  respond(frame: Frame, value: unknown): Promise<void>
  frames: EventEmitter<{ frame: [Frame] }>
  close(): void
}

/** Later hosts print an address with a token, which a visit turns into a cookie. */
async function signIn(address: URL): Promise<string | undefined> {
  if (!address.searchParams.has('token')) return undefined
  const { headers } = await fetch(address, { redirect: 'manual' })
  return headers.getSetCookie()[0]?.split(';')[0]
}

/** Those hosts have another API too, so on them only plugins' channels answer, and no frames come. */
export async function connect(address: string): Promise<Api> {
  const url = new URL(address).origin
  const cookie = await signIn(new URL(address))

  async function post(path: string, body: object): Promise<unknown> {
    const headers = { 'content-type': 'application/json', ...(cookie && { cookie }) }
    const response = await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) })
    if (!response.ok) throw new Error(`${path}: HTTP ${response.status}`)
    return response.json()
  }

  const frames: Api['frames'] = new EventEmitter<{ frame: [Frame] }>().setMaxListeners(0)
  const socket = cookie ? undefined : new WebSocket(`${url.replace('http', 'ws')}/api/events.mux`)
  socket?.addEventListener('message', ({ data }) => frames.emit('frame', JSON.parse(String(data)) as Frame))
  if (socket) await once(socket, 'open')

  return {
    frames,
    async rpc<Value>(method: string, payload: unknown = {}) {
      const path = method.startsWith('/') ? method : `/api/${method}`
      const message = {
        type: 'client-request',
        rpcId: randomUUID(),
        method: path.split('/').slice(2).join('/'),
        payload,
      }
      const { result } = (await post(path, message)) as { result: { ok: boolean; value: Value; error: unknown } }
      if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`)
      return result.value
    },
    async respond({ rpcId }, value) {
      await post('/api/respond', { type: 'client-response', rpcId, result: { ok: true, value } })
    },
    close: () => socket?.close(),
  }
}
