// Loaded into every host that `boot` starts. The host writes its logs in batches, and loses the last one when it is
// stopped, so a restart first asks for that one.

interface Context {
  connection: { fetch: { register(route: object): void } }
  sessions: { list(): object[]; flush(session: object): Promise<unknown> }
}

export const inject: string[] = ['connection', 'sessions']

export function apply(ctx: Context): void {
  async function fetch(): Promise<Response> {
    await Promise.all(ctx.sessions.list().map((session) => ctx.sessions.flush(session)))
    return Response.json({ result: { ok: true } })
  }
  ctx.connection.fetch.register({ path: '/api/testkit/flush', methods: ['POST'], requestBody: 'buffered', fetch })
}
