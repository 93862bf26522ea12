import { type Catalog, t, type Text } from '@dsh-lean/core/internal'
import type { History } from './history.ts'
import { type Mode, openingTools } from './modes.ts'

/** Why a session goes without the opening. */
export interface Obstacle {
  reason: Text
  /** The user did not choose this, so it is logged. */
  unexpected?: true
}

const SKILL: Obstacle = { reason: t('the first message brings up a skill', '首条消息调用或触发了技能') }

const NO_MESSAGE: Obstacle = {
  reason: t('no text from the user began the session', '会话不是由用户的文字消息发起的'),
}

export function toolsFor(mode: Mode, catalog: Catalog): string[] {
  return openingTools(mode, (tool) => catalog.inherited.has(tool))
}

/** Whether the logged request listed other tools than the opening does. */
export function wentOutWide({ request }: History, mode: Mode, catalog: Catalog): boolean {
  const inherited = request?.tools.filter((tool) => !catalog.own.has(tool))
  return inherited !== undefined && new Set(inherited).symmetricDifference(new Set(toolsFor(mode, catalog))).size > 0
}

export function obstacleIn(history: History, mode: Mode, catalog: Catalog): Obstacle | undefined {
  if (history.planning) return { reason: t('plan mode', '计划模式') }
  if (history.skillLoaded) return SKILL
  // In Code Mode the other tools are reached through this one, and described by the system text.
  if (catalog.own.has('run_code')) return { reason: t('Code Mode', '代码模式') }
  const missing = toolsFor(mode, catalog).find((tool) => !catalog.inherited.has(tool))
  if (missing) return { reason: t(`the tool "${missing}" is missing`, `缺少工具“${missing}”`), unexpected: true }
  if (!wentOutWide(history, mode, catalog)) return undefined
  if (history.firstMessage === '') return NO_MESSAGE
  return {
    reason: t(
      'the plugin was not loaded for the first request, or it logged an error',
      '发出首个请求时插件未加载，或插件记录了错误',
    ),
  }
}
