// Loaded into the host under test: runs the functions that `evaluate` sends.
import { runInThisContext } from 'node:vm'

/** Where later hosts keep the root context. */
const ROOT = Symbol.for('cordis.root')

interface Context {
  root: unknown
  [ROOT]?: unknown
  connection: { fetch: { register(route: object): void } }
}

export const inject: string[] = ['connection']

export function apply(ctx: Context): void {
  async function fetch(request: Request): Promise<Response> {
    const { payload } = (await request.json()) as { payload: { source: string; arg: unknown } }
    try {
      const run = runInThisContext(`(${payload.source})`) as (root: unknown, arg: unknown) => unknown
      return Response.json({ result: { ok: true, value: (await run(ctx[ROOT] ?? ctx.root, payload.arg)) ?? null } })
    } catch (error) {
      return Response.json({ result: { ok: false, error: String(error) } })
    }
  }
  ctx.connection.fetch.register({ path: '/api/probe/evaluate', methods: ['POST'], requestBody: 'buffered', fetch })
}
