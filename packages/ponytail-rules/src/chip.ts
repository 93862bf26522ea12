import { setTimeout as sleep } from 'node:timers/promises'
import { type Agent, type Context, serveRpc, type Text, workspaceOf } from '@dsh-lean/core/internal'
import { z } from 'zod'
import type { Level } from './level/levels.ts'
import { PLUGIN } from './name.ts'
import type { Ponytail } from './ponytail.ts'

export interface Chip {
  level: Level
  source: Text
}

const MAX_LOAD_MS = 10_000
const PAUSE_MS = 100

/** A page that opens a stored session can ask before the host has loaded its agent. */
async function whenLoaded(ctx: Context, id: Agent['id']): Promise<Agent | undefined> {
  const find = () => ctx.get('agents')?.get(id)
  for (let waited = 0; waited < MAX_LOAD_MS && !find(); waited += PAUSE_MS) await sleep(PAUSE_MS, null, { ref: false })
  return find()
}

/** Tells the web UI a session's level. There is no chip in a session that has nothing to do with Ponytail. */
export function serveChip(ponytail: Ponytail): void {
  serveRpc(ponytail.ctx, PLUGIN, {
    async chip(sessionId): Promise<Chip | null> {
      const agent = await whenLoaded(ponytail.ctx, z.string().parse(sessionId) as Agent['id'])
      if (!agent) return null
      const { level, source, folder } = ponytail.look(workspaceOf(agent), agent, 'step')
      return folder || level !== 'off' ? { level, source } : null
    },
  })
}
