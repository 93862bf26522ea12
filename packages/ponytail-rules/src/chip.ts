import { type Agent, serveRpc, type Text } from '@dsh-lean/core/internal'
import { z } from 'zod'
import type { Level } from './level/levels.ts'
import { PLUGIN } from './names.ts'
import type { Ponytail } from './ponytail.ts'

export interface Chip {
  level: Level
  source: Text
  inProject: boolean
  isOwnLevel: boolean
}

/** Tells the web UI a session's level. There is no chip in a session that has nothing to do with Ponytail. */
export function serveChip(ponytail: Ponytail): void {
  serveRpc(ponytail.ctx, PLUGIN, {
    chip(sessionId): Chip | null {
      const agent = ponytail.ctx.get('agents')?.get(z.string().parse(sessionId) as Agent['id'])
      if (!agent) return null
      const { level, source, folder } = ponytail.viewOf(agent, 'some')
      const [inProject, isOwnLevel] = [folder !== undefined, ponytail.sessions.of(agent) !== undefined]
      return inProject || isOwnLevel || level !== 'off' ? { level, source, inProject, isOwnLevel } : null
    },
  })
}
