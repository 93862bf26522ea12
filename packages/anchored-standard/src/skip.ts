import type { Catalog, Text } from '@dsh-lean/core/internal'
import type { History } from './history.ts'
import { messages } from './locales/index.ts'
import { type Mode, openingTools } from './modes.ts'

/** What decides whether a session gets its opening. */
export interface Situation {
  history: History
  mode: Mode
  catalog: Catalog
  /** Another plugin brought up a skill before the first reply. */
  skillTriggered: boolean
}

/** Why a session goes without the opening. */
export interface Skip {
  reason: Text
  /** The user did not choose this, so it is logged. */
  unexpected?: true
}

export function toolsFor({ mode, catalog }: Pick<Situation, 'mode' | 'catalog'>): string[] {
  return openingTools(mode, (tool) => catalog.inherited.has(tool))
}

/** Whether the logged request listed other tools than the opening does. */
export function wentOutWide(situation: Situation): boolean {
  const inherited = situation.history.request?.tools.filter((tool) => !situation.catalog.own.has(tool))
  return inherited !== undefined && new Set(inherited).symmetricDifference(new Set(toolsFor(situation))).size > 0
}

export function reasonToSkip(situation: Situation): Skip | undefined {
  const { history, catalog, skillTriggered } = situation
  if (history.planning) return { reason: messages.planMode }
  if (history.skillInvoked || skillTriggered) return { reason: messages.skillInvoked }
  // That command's plugin may have put a section and tools in the request for the model to act on.
  if (history.command?.spoke) return { reason: messages.begunByCommand(history.command.name) }
  // In Code Mode the other tools are reached through this one, and described by the system text.
  if (catalog.own.has('run_code')) return { reason: messages.codeMode }
  const missing = toolsFor(situation).find((tool) => !catalog.inherited.has(tool))
  if (missing) return { reason: messages.toolMissing(missing), unexpected: true }
  if (!wentOutWide(situation)) return undefined
  return { reason: history.firstMessage === '' ? messages.noMessage : messages.notLoaded }
}
