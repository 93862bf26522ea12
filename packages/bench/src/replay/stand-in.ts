// Loaded into the host that plays a recording. It answers every call from the recording, in place of the tool's body,
// and the rest of the host's pipeline runs as ever. Only `read` and max-compact's two tools really run.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Agent, Context, ToolExecution, ToolExecutionResult } from '@dsh-lean/core/internal'
import type { Call, Outcome } from './recording.ts'

/** What the player sends: the tools that a conversation uses, or the calls of its next step. */
export type Cue = { sessionId: string; tools: string[] } | { calls: Call[] }

/** The host makes a result again from its value, unless the result carries this mark of having been made by the host. */
interface Marking {
  markCanonical(exec: ToolExecution, result: object): ToolExecutionResult
}

export const inject: string[] = ['agents', 'connection', 'tools']

export function apply(ctx: Context): void {
  let expected: Call[] = []
  let unregister: (() => void)[] = []
  let reading: Promise<unknown> = Promise.resolve()

  /** A recorded tool that the host lacks gets an entry with no description, so that it can be called in either arm. */
  function offer(sessionId: string, tools: string[]): void {
    for (const undo of unregister) undo()
    const agent = ctx.agents.get(sessionId as Agent['id'])
    const output = { schema: {}, render: () => [] }
    unregister = tools
      .filter((name) => name !== 'run_code' && !ctx.tools.get(name, agent))
      .map((name) =>
        ctx.tools.register({
          name,
          description: '',
          parameters: { type: 'object' },
          output,
          execute: () => Promise.resolve(null),
        }),
      )
  }

  async function fetch(request: Request): Promise<Response> {
    const { payload: cue } = (await request.json()) as { payload: Cue }
    if ('calls' in cue) expected = cue.calls
    else offer(cue.sessionId, cue.tools)
    return Response.json({ result: { ok: true } })
  }

  /** The file exists only while it is read: two reads of a step may show two versions of it. */
  function readRebuilt(
    path: string,
    { first, lines, totalLines }: Outcome & { kind: 'file' },
    read: () => Promise<ToolExecutionResult>,
  ) {
    const blanks = (count: number) => '\n'.repeat(Math.max(0, count))
    const result = reading.then(() => {
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, `${blanks(first - 1)}${lines.join('\n')}\n${blanks(totalLines - (first - 1) - lines.length)}`)
      return read().finally(() => rmSync(path))
    })
    reading = result.catch(() => {})
    return result
  }

  ctx.on(
    'tools/execute',
    async (exec, next) => {
      if (exec.name === 'mc_call' || exec.name === 'mc_discover') return next()
      const index = expected.findIndex(({ tool }) => tool === exec.name)
      const [call] = index < 0 ? [] : expected.splice(index, 1)
      if (!call) throw new Error(`the recording has no answer for ${exec.name}`)
      const { outcome } = call
      if (outcome.kind === 'value') return { isError: false, value: outcome.value as never, content: [] }
      if (outcome.kind === 'file') return readRebuilt(String(call.args.file_path), outcome, next)
      const content = [{ type: 'text' as const, text: outcome.text }]
      if (outcome.isError) return { isError: true, error: { message: outcome.text }, content }
      // The search tools look into their value, to see whether to spill.
      return (ctx.tools as unknown as Marking).markCanonical(exec, {
        isError: false,
        value: { matches: [], paths: [] },
        content,
      })
    },
    { prepend: true },
  )
  // The player reaches this route only once the listener above stands, and plays nothing without it.
  ctx.connection.fetch.register({ path: '/api/replay/cue', methods: ['POST'], requestBody: 'buffered', fetch })
}
