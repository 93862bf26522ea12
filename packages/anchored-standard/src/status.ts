import { type Block, type Catalog, joinText, muted, type Report, t, type Text } from '@dsh-lean/core/internal'
import type { Anchor } from './anchor.ts'
import type { Cue } from './classify/cue.ts'
import type { History } from './history.ts'
import type { Mode } from './modes.ts'
import { obstacleIn, toolsFor, wentOutWide } from './obstacle.ts'

export const TASKS: Record<Mode, Text> = {
  spec: t('fix, debug, maintain', '修复、调试、维护'),
  react: t('build, create, add', '构建、创建、新增'),
  weak: t('unclear', '不明确'),
}

const CUES: Record<Cue['kind'], Text> = {
  request: t('request', '请求'),
  change: t('change', '改动'),
  wish: t('wish', '愿望'),
  symptom: t('symptom', '症状'),
  hint: t('hint', '迹象'),
  question: t('question', '提问'),
  trace: t('error output', '错误输出'),
  form: t('issue form', '问题模板'),
}

const MAX_CUES_SHOWN = 8

interface Status {
  anchor: Anchor
  history: History
  catalog: Catalog
  personaOverridden: boolean
}

export function statusReport({ anchor, history, catalog, personaOverridden }: Status): Report {
  const { mode, overridden, verdict } = anchor
  const isChosen = overridden || verdict !== undefined
  const opened = history.replied && !wentOutWide(history, mode, catalog)
  const obstacle = opened ? undefined : obstacleIn(history, mode, catalog)
  const phase = history.replied || (obstacle && verdict) ? t('promoted', '已展开') : t('opening', '开场')
  const tools = history.request?.tools ?? toolsFor(mode, catalog)

  const rows: [Text, Text][] = [
    [t('Mode', '模式'), isChosen ? joinText([mode, ' (', TASKS[mode], ')']) : t('not chosen yet', '尚未选择')],
    [t('Phase', '阶段'), phase],
    [t('Chosen by', '选择依据'), overridden ? `/anchor ${mode}` : t('the first message', '首条消息')],
  ]
  if (obstacle) rows.push([t('Opening skipped', '跳过开场'), obstacle.reason])
  else if (isChosen) rows.push([t('Opening tools', '开场工具'), tools.toSorted().join(', ')])
  if (personaOverridden) {
    rows.push([t('Persona', '人设'), t("your /mc persona, in place of the anchor's", '你的 /mc persona，取代锚定人设')])
  }
  return {
    title: isChosen ? joinText([mode, phase], ' · ') : t('Waiting for the first message', '等待首条消息'),
    blocks: [{ kind: 'facts', rows }, ...(verdict && !overridden ? evidence(mode, verdict.cues) : [])],
  }
}

function evidence(mode: Mode, cues: Cue[]): Block[] {
  if (cues.length === 0) return [muted(t('Nothing in it asks to fix or to build.', '消息中没有要求修复或构建的内容。'))]
  const table: Block = {
    kind: 'table',
    head: [t('Evidence', '证据'), t('Read as', '类型'), t('For', '指向')],
    rows: cues.slice(0, MAX_CUES_SHOWN).map((cue) => [cue.quote, CUES[cue.kind], cue.mode]),
  }
  return mode === 'weak' ? [table, muted(t('Neither task has a clear lead.', '两类任务都没有明显占优。'))] : [table]
}
