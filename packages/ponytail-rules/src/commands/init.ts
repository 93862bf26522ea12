import { join } from 'node:path'
import { type Agent, muted, type Report } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import type { Ponytail } from '../ponytail.ts'
import { addMissing, packagedFiles } from '../project/write.ts'
import { outcome, usualLevel } from './set.ts'

/** Makes the folder in the session's working directory, and overwrites nothing. */
export function init(ponytail: Ponytail, agent: Agent, vendor: boolean): Report {
  const before = ponytail.viewOf(agent)
  const path = join(before.cwd, ponytail.options.dirName)
  const hasOwnRules = before.folder?.path === path && before.folder.hasRules
  const state = `${usualLevel(ponytail)}\n`
  const added = addMissing(
    path,
    new Map<string, string | Uint8Array>([['state', state], ...(vendor ? packagedFiles(hasOwnRules) : [])]),
  )

  // An earlier `state`, or the session's own level, may still say off.
  const isOff = ponytail.viewOf(agent).level === 'off'
  return {
    title: isOff ? messages.setUpButOff(`${ponytail.command} on`) : messages.optedIn(path),
    blocks: [
      ...outcome(ponytail, agent, before, [[messages.added, added.join('\n') || messages.nothing]]),
      ...(vendor && hasOwnRules ? [muted(messages.ownRulesKept)] : []),
    ],
  }
}
