// Loaded into the host under test: runs the functions that `evaluate` sends.
import { runInThisContext } from 'node:vm'

/** Where later hosts keep the root context. */
const ROOT = Symbol.for('cordis.root')

interface Context {
  root: unknown
  [ROOT]?: unknown
  connection: { rpc: { handle(channel: string, handler: Handler, options: { authority: string }): void } }
}
type Handler = (endpoint: string, payload: { source: string; arg: unknown }) => Promise<unknown>

export const inject: string[] = ['connection', 'webServer']

export function apply(ctx: Context): void {
  const handler: Handler = async (_, { source, arg }) => {
    try {
      const run = runInThisContext(`(${source})`) as (root: unknown, arg: unknown) => unknown
      return { ok: true, value: (await run(ctx[ROOT] ?? ctx.root, arg)) ?? null }
    } catch (error) {
      return { ok: false, error: { code: 'internal', message: String(error), details: {} } }
    }
  }
  ctx.connection.rpc.handle('/probe', handler, { authority: 'loopback' })
}
