import { textOfError } from '../errors.ts'
import { inLocale } from '../report.ts'
import { hostHas } from './features.ts'
import type { Context } from './types.ts'

/** Answers the browser half's `callRpc`. The host admits only its signed-in owner. Does nothing without a web UI. */
export function serveRpc(ctx: Context, plugin: string, endpoints: Record<string, (payload: unknown) => unknown>): void {
  ctx.inject(['connection'], (scope) => {
    if (!hostHas(scope, 'cards')) return
    for (const [endpoint, answer] of Object.entries(endpoints)) {
      scope.connection.fetch.register({
        path: `/api/dsh-lean/${plugin}/${endpoint}`,
        methods: ['POST'],
        requestBody: 'buffered',
        async fetch(request) {
          const { rpcId, payload } = (await request.json()) as { rpcId: string; payload: unknown }
          return Response.json({ type: 'server-response', rpcId, result: await resultOf(() => answer(payload)) })
        },
      })
    }
  })
}

async function resultOf(work: () => unknown): Promise<object> {
  try {
    return { ok: true, value: (await work()) ?? null }
  } catch (error) {
    const text = textOfError(error)
    return { ok: false, error: { code: 'internal', message: inLocale(text, 'en'), details: { text } } }
  }
}
