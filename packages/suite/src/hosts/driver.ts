import { evaluate, type ModelRequest, type Rig, type Script } from '@dsh-lean/testkit'

/** As much of a session as can be driven on every host. */
interface Chat {
  /** Runs one turn, with `script` as the model's side. */
  say(message: string, script?: Script): Promise<{ first: ModelRequest; last: ModelRequest }>
  command(line: string): Promise<string>
}

export interface Driver {
  rig: Rig
  open(agentPreset?: string): Promise<Chat>
}

/** `rig` needs the `probe` row. */
export function drive(rig: Rig): Driver {
  return { rig, open: (preset) => openInside(rig, preset) }
}

interface Agent {
  whenIdle(): Promise<void>
}

interface Services {
  get(name: 'sessionController'): {
    create(request: object): Promise<{ sessionId: string }>
    prompt(request: object, signal: AbortSignal): Promise<unknown>
  }
  get(name: 'agents'): { get(id: string): Agent }
  get(name: 'commands'): {
    execute(...args: [Agent, string, [], AbortSignal]): Promise<{ result: { kind: string; text?: string } } | undefined>
  }
  on(name: 'agent/error', listener: (payload: { error: unknown }) => void): () => void
}

/** The web API changes from release to release, and the services behind it hardly do. */
async function openInside(rig: Rig, agentPreset?: string): Promise<Chat> {
  const inside = <Result, Arg>(run: (ctx: Services, arg: Arg) => Result, arg: Arg) =>
    evaluate<Result, Arg>(rig, run as never, arg)
  const { sessionId } = await inside((ctx, request) => ctx.get('sessionController').create(request), {
    cwd: rig.home.workspace,
    agentPreset,
  })

  return {
    async say(message, script = []) {
      const requests = rig.model.on(message, script)
      const errors = await inside(
        async (ctx, request) => {
          const seen: string[] = []
          const stop = ctx.on('agent/error', ({ error }) => seen.push(String(error)))
          const prompt = { ...request, requestId: crypto.randomUUID(), mode: 'queue' }
          await ctx.get('sessionController').prompt(prompt, new AbortController().signal)
          await ctx.get('agents').get(request.sessionId).whenIdle().finally(stop)
          return seen
        },
        { sessionId, content: [{ type: 'text', text: message }] },
      )
      const [first, last] = [requests[0], requests.at(-1)]
      if (first && last && errors.length === 0) return { first, last }
      throw new Error(`"${message}": the turn ended after ${requests.length} requests. ${errors.join(' ')}`)
    },
    async command(line) {
      const done = await inside(
        (ctx, [id, typed]) =>
          ctx.get('commands').execute(ctx.get('agents').get(id), typed, [], new AbortController().signal),
        [sessionId, line] as const,
      )
      if (done?.result.kind !== 'success') throw new Error(`${line}: ${done?.result.text ?? 'no such command'}`)
      return done.result.text ?? ''
    },
  }
}
