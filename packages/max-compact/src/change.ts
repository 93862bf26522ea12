import { type Agent, type Block, type Report, type Text, warning } from '@dsh-lean/core/internal'
import { costOf } from './cost.ts'
import type { Parts } from './parts.ts'
import { nextRequest, prefixOf } from './request.ts'
import type { SettingsFile } from './settings.ts'
import { SEALED, SUSPENDED } from './words.ts'

export interface Change {
  title: Text
  notes?: Block[]
  /** Set where the change is to the system text, which a preset may have sealed. */
  editsText?: boolean
  save: Parameters<SettingsFile['update']>[0]
}

/** Saves a change of settings, and answers with what it costs. */
export async function change(
  parts: Parts,
  agent: Agent,
  { title, notes = [], editsText, save }: Change,
): Promise<Report> {
  const before = await nextRequest(parts, agent)
  await parts.settings.update(save)
  const after = await nextRequest(parts, agent)
  const isIdle = parts.settings.chosen().suspended && prefixOf(before) === prefixOf(after)
  return {
    title,
    blocks: [
      ...notes,
      ...(editsText && after.isSealed ? [warning(SEALED)] : []),
      isIdle ? warning(SUSPENDED) : costOf(agent, before, after),
    ],
  }
}
