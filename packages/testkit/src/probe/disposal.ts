import type { Rig } from '../rig.ts'
import { evaluate } from './evaluate.ts'

interface Handle {
  agent: object
  dispose(): Promise<void>
}

interface Agents {
  create(options: unknown): Promise<Handle>
}

/** Kept in the host, between calls of `evaluate`. */
declare const tracked: { handles: Handle[]; agents: WeakRef<object>[] }

/** The web host never closes a session, and drops the handle that could. This keeps it, for `disposeSessions`. */
export async function trackSessions(rig: Pick<Rig, 'host'>): Promise<void> {
  await evaluate(rig, (ctx) => {
    Object.assign(globalThis, { tracked: { handles: [], agents: [] } })
    const service = (ctx.get('agents') as object).constructor.prototype as Agents
    const create = Reflect.get(service, 'create')
    service.create = async function (options) {
      const handle = await create.call(this, options)
      tracked.handles.push(handle)
      tracked.agents.push(new WeakRef(handle.agent))
      return handle
    }
  })
}

/** Disposes every tracked session, collects garbage, and says how many of their agents something still holds. */
export function disposeSessions(rig: Pick<Rig, 'host'>): Promise<{ heapBytes: number; retained: number }> {
  return evaluate(rig, async () => {
    await Promise.all(tracked.handles.splice(0).map((handle) => handle.dispose()))
    process.getBuiltinModule('v8').setFlagsFromString('--expose-gc')
    const collect = process.getBuiltinModule('vm').runInNewContext('gc') as () => void
    for (let pass = 0; pass < 3; pass += 1) {
      await new Promise((resolve) => setTimeout(resolve, 200))
      collect()
    }
    return { heapBytes: process.memoryUsage().heapUsed, retained: tracked.agents.filter((ref) => ref.deref()).length }
  })
}
