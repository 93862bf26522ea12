import { join } from 'node:path'
import { type Agent, muted, type Report, t, workspaceOf } from '@dsh-lean/core/internal'
import { inspect, type Ponytail } from '../ponytail.ts'
import { addMissing, packagedFiles } from '../project/write.ts'
import { outcome, usualLevel } from './set.ts'

/** Makes the folder in the session's working directory, and overwrites nothing. */
export function init(ponytail: Ponytail, agent: Agent, vendor: boolean): Report {
  const path = join(workspaceOf(agent), ponytail.options.dirName)
  const before = inspect(ponytail, agent)
  const hasOwnRules = before.folder?.path === path && before.folder.hasRules
  const state = `${usualLevel(ponytail)}\n`
  const added = addMissing(
    path,
    new Map<string, string | Uint8Array>([['state', state], ...(vendor ? packagedFiles(hasOwnRules) : [])]),
  )

  const kept = t('The folder already holds rules, so no others were copied.', '目录中已有规则，因此未复制其他规则。')
  return {
    title: t(`This project is opted in: ${path}`, `本项目已启用：${path}`),
    blocks: [
      ...outcome(ponytail, agent, before, [[t('Added', '已添加'), added.join('\n') || t('nothing', '无')]]),
      ...(vendor && hasOwnRules ? [muted(kept)] : []),
    ],
  }
}
