import { type Agent, contain, inLocale, isSubagent, openNotes } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import { STOP_NOTE, type StopTopic } from '../names.ts'
import type { Ponytail } from '../ponytail.ts'
import { writeState } from '../project/write.ts'
import { isStopMessage } from './session.ts'

/** Makes a whole message of `stop ponytail` act as `/ponytail off`, in time for the request that carries it. */
export function mountStopPhrase(ponytail: Ponytail): void {
  const { ctx } = ponytail
  const unsent = new WeakMap<Agent, StopTopic>()

  ctx.on('agent/inbox/claimed', ({ agent, message }) => {
    contain(ctx, () => {
      if (isSubagent(agent) || !isStopMessage(message)) return
      const { folder, level } = ponytail.viewOf(agent, 'some')
      ponytail.sessions.stop(agent)
      if (folder) unsent.set(agent, switchOff(folder.path))
      else if (level !== 'off') unsent.set(agent, 'session')
    })
  })

  openNotes(ctx, STOP_NOTE, ({ agent }) => {
    const topic = unsent.get(agent)
    unsent.delete(agent)
    if (!topic || ponytail.viewOf(agent, 'some').opening) return []
    const text = inLocale(topic === 'project' ? messages.setForProject('off') : messages.setForSession('off'), 'en')
    return [{ text, summary: text, topics: [topic] }]
  })
}

function switchOff(folder: string): StopTopic {
  try {
    writeState(folder, 'off')
    return 'project'
  } catch {
    // The card below the turn says so, and names the command that shows the cause.
    return 'unsaved'
  }
}
