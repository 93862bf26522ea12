import { evaluate, type Rig, type Session } from '@dsh-lean/testkit'
import { median } from './figures.ts'

const ROUNDS = 9
const STEPS = 30

/**
 * The median milliseconds that each host takes from the model's reply to its next request, with a trivial tool call
 * between. The hosts take turns, so that a busy moment of the machine hits them alike.
 */
export async function stepTimes(rigs: Rig[], session: { agentPreset?: string } = {}): Promise<number[]> {
  const times = rigs.map((): number[] => [])
  for (let round = 0; round <= ROUNDS; round += 1) {
    for (const [index, rig] of rigs.entries()) {
      let replied: number | undefined
      const script = Array.from({ length: STEPS }, (_, step) => () => {
        if (replied !== undefined && round > 0) times[index]?.push(performance.now() - replied)
        replied = performance.now()
        return { tool: 'read', args: { file_path: import.meta.filename, offset: step + 1, limit: 1 } }
      })
      await (await rig.open(session)).say(`round ${round}`, script)
    }
  }
  return times.map(median)
}

/** The median milliseconds of assembling the session's prompt. The host needs the `probe` row. */
export async function assemblyTime(rig: Rig, { id }: Session): Promise<number> {
  const times = await evaluate(
    rig,
    async (ctx, sessionId) => {
      const agent = ctx.agents.list().find((live) => live.id === sessionId)
      const measured = []
      for (let run = 0; run < 201; run += 1) {
        const start = performance.now()
        await ctx.systemPrompt.assemble({ agent, scope: agent })
        measured.push(performance.now() - start)
      }
      return measured
    },
    id,
  )
  return median(times)
}
