import { join } from 'node:path'
import {
  type Agent,
  type Block,
  hasWebUi,
  hostHas,
  joinText,
  muted,
  type Report,
  UserError,
} from '@dsh-lean/core/internal'
import { chooseLevel } from '../level/defaults.ts'
import type { Level } from '../level/levels.ts'
import { messages } from '../locales/index.ts'
import type { Ponytail, View } from '../ponytail.ts'
import { writeState } from '../project/write.ts'
import { describe, tokensOf } from './status.ts'

type Rows = Extract<Block, { kind: 'facts' }>['rows']

/** The level for a user who asks for the rules and names none. */
export function usualLevel({ defaults }: Ponytail): Level {
  const { level } = chooseLevel(defaults.inProject())
  return level === 'off' ? 'full' : level
}

export function setLevel(ponytail: Ponytail, agent: Agent, level: Level): Report {
  const before = ponytail.viewOf(agent)
  if (!before.folder) {
    const { title, blocks = [] } = setSessionLevel(ponytail, agent, level)
    return { title, blocks: [muted(messages.initKeepsLevel(ponytail.command)), ...blocks] }
  }
  try {
    writeState(before.folder.path, level)
  } catch (error) {
    if (!(error instanceof UserError)) throw error
    throw new UserError(error.text, messages.needsNoFile(`${ponytail.command} ${level} --session`))
  }
  const saved: Block = { kind: 'facts', rows: [[messages.savedIn, join(before.folder.path, 'state')]] }
  return { title: messages.setForProject(level), blocks: [saved, ...effects(ponytail, before, level)] }
}

/** The reply is the change: the host logs it, and the session's level is read from the log. */
export function setSessionLevel(ponytail: Ponytail, agent: Agent, level: Level): Report {
  if (!hostHas(ponytail.ctx, 'sessionState')) throw new UserError(messages.noSessionLevels)
  return { title: messages.setForSession(level), blocks: effects(ponytail, ponytail.viewOf(agent), level) }
}

export async function setDefault(ponytail: Ponytail, agent: Agent, level: Level): Promise<Report> {
  const { defaults } = ponytail
  const before = ponytail.viewOf(agent)
  await defaults.saveDefault(level)
  const rows: Rows = [
    [messages.savedIn, defaults.configPath],
    [messages.projectsWithoutState, describe(chooseLevel(defaults.inProject()))],
  ]
  return { title: messages.defaultSet(level), blocks: outcome(ponytail, agent, before, rows) }
}

export async function setBaseline(ponytail: Ponytail, agent: Agent, level: Level): Promise<Report> {
  const before = ponytail.viewOf(agent)
  await ponytail.defaults.saveBaseline(level)
  return { title: messages.baselineSet(level), blocks: outcome(ponytail, agent, before, []) }
}

/** `rows`, then where a saved change leaves this session, which a stronger source may still decide. */
export function outcome(ponytail: Ponytail, agent: Agent, before: View, rows: Rows): Block[] {
  const after = ponytail.viewOf(agent)
  return [
    { kind: 'facts', rows: [...rows, [messages.thisSession, describe(after)]] },
    ...effects(ponytail, { level: before.level, rules: after.rules }, after.level),
  ]
}

/** What a change to `level` does to the next request and to the `/` menu. */
function effects({ ctx, options }: Ponytail, before: Pick<View, 'level' | 'rules'>, level: Level): Block[] {
  if (level === before.level) return []
  const changesSkills = options.skills && [before.level, level].includes('off')
  const added = changesSkills ? messages.rulesAndSkillsAdded : messages.rulesAdded
  const change = level === 'off' ? messages.rulesWithdrawn : added(tokensOf(before.rules?.payloads[level]))
  const cache = options.placement === 'section' ? messages.systemTextChanges : messages.cacheHits
  // The page keeps a session's skill list, and the host has no event that tells it of a change.
  const menu = level === 'off' ? messages.menuKeepsSkills : messages.menuLacksSkills
  return [muted(joinText([change, cache])), ...(changesSkills && hasWebUi(ctx) ? [muted(menu)] : [])]
}
