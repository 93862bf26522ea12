import {
  type Agent,
  causeOf,
  contain,
  inLocale,
  isSubagent,
  type Note,
  openNotes,
  workspaceOf,
} from '@dsh-lean/core/internal'
import type { Ponytail } from '../ponytail.ts'
import { writeState } from '../project/write.ts'
import { isStopMessage, receipt, STOP_NOTE } from './session.ts'

/** Makes a whole message of `stop ponytail` act as `/ponytail off`, in time for the request that carries it. */
export function mountStopPhrase(ponytail: Ponytail): void {
  const { ctx } = ponytail
  const unsent = new WeakMap<Agent, Note>()

  ctx.on('agent/inbox/claimed', ({ agent, message }) => {
    contain(ctx, () => {
      if (isSubagent(agent) || !isStopMessage(message)) return
      ponytail.sessions.stop(agent)
      const folder = ponytail.folderOf(workspaceOf(agent))
      if (folder) unsent.set(agent, switchOff(folder.path))
    })
  })

  openNotes(ctx, STOP_NOTE, ({ agent }) => {
    const note = unsent.get(agent)
    unsent.delete(agent)
    return note && !ponytail.isOpening(agent) ? [note] : []
  })
}

function switchOff(folder: string): Note {
  try {
    writeState(folder, 'off')
    const text = inLocale(receipt('off', 'project'), 'en')
    return { text, summary: text, topics: [] }
  } catch (error) {
    const text = inLocale(receipt('off', 'session'), 'en')
    return { text, summary: `${text} ${causeOf(error)}`, topics: [] }
  }
}
