import { type Block, joinText, muted, type Report, type Text } from '@dsh-lean/core/internal'
import type { Anchor } from './anchor.ts'
import type { Cue } from './classify/cue.ts'
import { messages } from './locales/index.ts'
import type { Mode } from './modes.ts'
import { reasonToSkip, type Situation, toolsFor, wentOutWide } from './skip.ts'

const MAX_CUES_SHOWN = 8

export function statusReport(anchor: Anchor, situation: Situation, personaOverridden: boolean): Report {
  const { mode, overridden, verdict } = anchor
  const { repliedAt, request } = situation.history
  const isChosen = overridden || verdict !== undefined
  const skip = repliedAt !== null && !wentOutWide(situation) ? undefined : reasonToSkip(situation)
  const phase = repliedAt !== null || (skip && verdict) ? messages.promoted : messages.opening
  const tools = request?.tools ?? toolsFor({ ...situation, mode })

  const rows: [Text, Text][] = [
    [messages.mode, isChosen ? joinText([mode, ' (', messages[mode], ')']) : messages.notChosen],
    [messages.phase, phase],
    [messages.chosenBy, overridden ? `/anchor ${mode}` : messages.firstMessage],
  ]
  if (skip) rows.push([messages.openingSkipped, skip.reason])
  else if (isChosen) rows.push([messages.openingTools, tools.toSorted().join(', ')])
  if (personaOverridden) rows.push([messages.persona, messages.personaOverridden])
  return {
    title: isChosen ? joinText([mode, phase], ' · ') : messages.waiting,
    blocks: [{ kind: 'facts', rows }, ...(verdict && !overridden ? evidence(mode, verdict.cues) : [])],
  }
}

function evidence(mode: Mode, cues: Cue[]): Block[] {
  if (cues.length === 0) return [muted(messages.noEvidence)]
  const table: Block = {
    kind: 'table',
    head: [messages.evidence, messages.readAs, messages.speaksFor],
    rows: cues.slice(0, MAX_CUES_SHOWN).map((cue) => [cue.quote, messages[cue.kind], cue.mode]),
  }
  return mode === 'weak' ? [table, muted(messages.noLead)] : [table]
}
