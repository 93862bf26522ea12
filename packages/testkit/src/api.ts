import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { WebSocket } from 'ws'

/** The web host's API, as its own page uses it. */
export interface Api {
  /** Posts to `/api/<method>`. A plugin's endpoint is `dsh-lean/<plugin>/<endpoint>`. */
  rpc<Value = unknown>(method: string, payload?: unknown): Promise<Value>
  /** Calls a method of the host with its named arguments. */
  call<Value = unknown>(method: string, args?: object): Promise<Value>
  /** Passes each item of a stream to `listener`, until the result is disposed. */
  stream<Item>(method: string, args: object, listener: (item: Item) => void, fail: (error: Error) => void): Disposable
  /** Fetches a path of the host, signed in. */
  get(path: string): Promise<Response>
  close(): void
}

interface Frame {
  type: 'item' | 'end' | 'error'
  streamId: string
  value?: unknown
  error?: unknown
}

/** `address` is the one that the host printed. A visit turns its token into a cookie. */
export async function connect(address: string): Promise<Api> {
  const { origin } = new URL(address)
  const visit = await fetch(address, { redirect: 'manual' })
  const cookie = visit.headers.getSetCookie()[0]?.split(';')[0] ?? ''

  const streams = new Map<string, (frame: Frame) => void>()
  const socket = new WebSocket(`${origin.replace('http', 'ws')}/api/remote.mux`, { headers: { cookie } })
  socket.on('message', (data: Buffer) => {
    const frame = JSON.parse(data.toString()) as Frame
    streams.get(frame.streamId)?.(frame)
  })
  socket.on('close', () => {
    for (const [streamId, take] of streams) take({ type: 'error', streamId, error: 'the host has gone' })
  })
  await once(socket, 'open')

  async function rpc<Value>(method: string, payload: unknown = null): Promise<Value> {
    const response = await fetch(`${origin}/api/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', cookie },
      body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
    })
    if (!response.ok) throw new Error(`${method}: HTTP ${response.status}`)
    const { result } = (await response.json()) as { result: { ok: boolean; value: Value; error: unknown } }
    if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`)
    return result.value
  }

  return {
    rpc,
    call: (method, args = {}) => rpc(method, { args }),
    stream(endpoint, args, listener, fail) {
      const streamId = randomUUID()
      streams.set(streamId, ({ type, value, error }) => {
        if (type === 'item') listener(value as never)
        if (type === 'error') fail(new Error(`${endpoint}: ${JSON.stringify(error)}`))
      })
      socket.send(JSON.stringify({ type: 'open', streamId, endpoint, payload: { args } }))
      return {
        [Symbol.dispose]() {
          streams.delete(streamId)
          socket.send(JSON.stringify({ type: 'cancel', streamId }), () => {})
        },
      }
    },
    get: (path) => fetch(origin + path, { headers: { cookie } }),
    close: () => socket.terminate(),
  }
}
