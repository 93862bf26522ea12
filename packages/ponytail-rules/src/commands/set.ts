import { join } from 'node:path'
import {
  type Agent,
  type Block,
  estimateTokens,
  joinText,
  muted,
  type Report,
  t,
  UserError,
} from '@dsh-lean/core/internal'
import { decide } from '../level/defaults.ts'
import type { Level } from '../level/levels.ts'
import { receipt } from '../level/session.ts'
import { inspect, type Ponytail, type View } from '../ponytail.ts'
import { writeState } from '../project/write.ts'
import { describe } from './status.ts'

/** The level for a user who asks for the rules and names none. */
export function usualLevel({ defaults }: Ponytail): Level {
  const { level } = decide(defaults.inProject())
  return level === 'off' ? 'full' : level
}

export function setLevel(ponytail: Ponytail, agent: Agent, level: Level): Report {
  const before = inspect(ponytail, agent)
  const command = `/${ponytail.options.commandName}`
  if (!before.folder) {
    const hint = t(`${command} init keeps a level for the whole project.`, `${command} init 可为整个项目保存级别。`)
    return { title: receipt(level, 'session'), blocks: [muted(hint), ...cost(ponytail, before, level)] }
  }
  try {
    writeState(before.folder.path, level)
  } catch (error) {
    if (!(error instanceof UserError)) throw error
    const way = `${command} ${level} --session`
    throw new UserError(error.text, t(` ${way} needs no file.`, `${way} 无需写入文件。`))
  }
  const saved: Block = { kind: 'facts', rows: [[t('Saved in', '已保存到'), join(before.folder.path, 'state')]] }
  return { title: receipt(level, 'project'), blocks: [saved, ...cost(ponytail, before, level)] }
}

/** The reply is the change: the host logs it, and the session's level is read from the log. */
export function setSessionLevel(ponytail: Ponytail, agent: Agent, level: Level): Report {
  return { title: receipt(level, 'session'), blocks: cost(ponytail, inspect(ponytail, agent), level) }
}

export async function setDefault(ponytail: Ponytail, agent: Agent, level: Level): Promise<Report> {
  const { defaults } = ponytail
  const before = inspect(ponytail, agent)
  await defaults.saveDefault(level)
  const rows = [
    [t('Saved in', '已保存到'), defaults.configPath],
    [t('Projects without state', '没有 state 的项目'), describe(decide(defaults.inProject()))],
  ] satisfies Rows
  return {
    title: t(`The default is now ${level}.`, `默认级别已设为 ${level}。`),
    blocks: outcome(ponytail, agent, before, rows),
  }
}

export async function setBaseline(ponytail: Ponytail, agent: Agent, level: Level): Promise<Report> {
  const before = inspect(ponytail, agent)
  await ponytail.defaults.saveBaseline(level)
  return {
    title: t(`The baseline outside opted-in projects is now ${level}.`, `未启用项目的基线已设为 ${level}。`),
    blocks: outcome(ponytail, agent, before, []),
  }
}

type Rows = Extract<Block, { kind: 'facts' }>['rows']

/** `rows`, then where a saved change leaves this session, which a stronger source may still decide. */
export function outcome(ponytail: Ponytail, agent: Agent, before: View, rows: Rows): Block[] {
  const after = inspect(ponytail, agent)
  return [
    { kind: 'facts', rows: [...rows, [t('This session', '本会话'), describe(after)]] },
    ...cost(ponytail, { ...after, level: before.level }, after.level),
  ]
}

function cost({ options }: Ponytail, before: View, level: Level): Block[] {
  if (level === before.level) return []
  const tokens = estimateTokens(before.rules?.payloads[level] ?? '').toLocaleString('en')
  const addsSkills = options.skills && before.level === 'off'
  const change =
    level === 'off'
      ? t('The next request withdraws the rules.', '下一次请求将撤回规则。')
      : t(
          `The next request carries the rules, about ${tokens} tokens${addsSkills ? ', and the skill list' : ''}.`,
          `下一次请求将带上规则，约 ${tokens} 个 token${addsSkills ? '，另加技能列表' : ''}。`,
        )
  const cache =
    options.placement === 'section'
      ? t(' The system text changes, so that request misses the cache.', '系统提示词会变化，该请求无法命中缓存。')
      : t(' The cache still hits.', '缓存仍可命中。')
  return [muted(joinText([change, cache]))]
}
