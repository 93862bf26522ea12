import { useEffect, useState } from 'react'
import type { Text } from '../report.ts'
import type { ClientContext } from './host.tsx'

/** The host half got the call and failed it. Any other error means that the call did not get there. */
export class RpcRefusal extends Error {
  readonly text: Text

  constructor(message: string, text: Text = message) {
    super(message)
    this.text = text
  }
}

/** Calls an endpoint that the plugin's host half gave to `serveRpc`. */
export async function callRpc<Value>(
  ctx: ClientContext,
  plugin: string,
  endpoint: string,
  payload: unknown = null,
): Promise<Value> {
  const result = await ctx.connection.rpc.call('/api', `dsh-lean/${plugin}/${endpoint}`, payload)
  if (result.ok) return result.value as Value
  throw new RpcRefusal(result.error.message, (result.error.details as { text?: Text } | undefined)?.text)
}

export interface RpcAnswer<Value> {
  /** `undefined` until an answer comes, and `null` if the host half has none or refuses. */
  value?: Value | null
  /** The host cannot be reached. The call is being repeated. */
  isOffline?: boolean
}

const RETRY_MS = 1500

/** The answer to `callRpc`. Asks again when `payload` or `revision` changes, and when the user comes back to the page. */
export function useRpc<Value>(
  ctx: ClientContext,
  plugin: string,
  endpoint: string,
  payload: unknown,
  revision?: unknown,
): RpcAnswer<Value> {
  const [answer, setAnswer] = useState<RpcAnswer<Value>>({})
  const json = JSON.stringify(payload)
  useEffect(() => {
    const mounted = new AbortController()
    let retry: ReturnType<typeof setTimeout> | undefined

    async function ask() {
      const next = await callRpc<Value>(ctx, plugin, endpoint, JSON.parse(json)).then(
        (value): RpcAnswer<Value> => ({ value }),
        (error: unknown): RpcAnswer<Value> => (error instanceof RpcRefusal ? { value: null } : { isOffline: true }),
      )
      if (mounted.signal.aborted) return
      setAnswer((last) => ({ value: last.value, ...next }))
      clearTimeout(retry)
      if (next.isOffline) retry = setTimeout(() => void ask(), RETRY_MS)
    }

    void ask()
    window.addEventListener('focus', () => void ask(), { signal: mounted.signal })
    return () => {
      mounted.abort()
      clearTimeout(retry)
    }
  }, [ctx, plugin, endpoint, json, revision])
  return answer
}
