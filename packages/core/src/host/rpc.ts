import { causeOf } from '../errors.ts'
import type { Context } from './types.ts'

/** Answers the browser half's `callRpc`, behind the same trust check as the host's own API. Does nothing without a web UI. */
export function serveRpc(
  ctx: Context,
  channel: string,
  endpoints: Record<string, (payload: unknown) => unknown>,
): void {
  const routes = new Map(Object.entries(endpoints))
  ctx.inject(['connection', 'webServer'], (scope) => {
    scope.connection.rpc.handle(
      `/dsh-lean.${channel}`,
      async (endpoint, payload) => {
        try {
          const route = routes.get(endpoint)
          if (!route) throw new Error(`no endpoint "${endpoint}"`)
          return { ok: true, value: await route(payload) }
        } catch (error) {
          return { ok: false, error: { code: 'internal', message: causeOf(error), details: {} } }
        }
      },
      { authority: 'trusted-host' },
    )
  })
}
