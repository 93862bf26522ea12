import { disposeSessions, type Rig, trackSessions } from '@dsh-lean/testkit'
import type { Figure } from './figures.ts'

const BATCHES = 4
const SESSIONS = 50
const STEPS = 10

/** 200 sessions of ten steps, with the host's heap after each fifty are disposed. */
export async function* soak(name: string, rig: Rig, agentPreset: string): AsyncGenerator<Figure> {
  await trackSessions(rig)
  const script = Array.from({ length: STEPS - 1 }, (_, step) => {
    if (step === 3) return { tool: 'mc_discover', args: { query: 'background jobs' } }
    if (step === 4) return { tool: 'mc_call', args: { name: 'job_list' } }
    return { tool: 'read', args: { file_path: import.meta.filename, offset: step + 1, limit: 5 } }
  })
  for (let batch = 1; batch <= BATCHES; batch += 1) {
    for (let index = 0; index < SESSIONS; index += 1) {
      await (await rig.open({ agentPreset })).say(`Fix bug ${batch}.${index}`, script)
    }
    const { heapBytes, retained } = await disposeSessions(rig)
    const note = `${retained} agents still reachable`
    yield { name: `heap after ${batch * SESSIONS} sessions: ${name}`, value: heapBytes / 2 ** 20, unit: 'MiB', note }
  }
}
