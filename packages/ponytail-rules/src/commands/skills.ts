import { type Agent, muted, type Report, t, workspaceOf } from '@dsh-lean/core/internal'
import { PLUGIN } from '../name.ts'
import { inspect, type Ponytail } from '../ponytail.ts'
import type { SkillFile } from '../skills/files.ts'
import { skipped, whyNoSkills } from './status.ts'

export async function skills(ponytail: Ponytail, agent: Agent): Promise<Report> {
  const view = inspect(ponytail, agent)
  const title = t('Ponytail skills', 'Ponytail 技能')
  const reason = whyNoSkills(ponytail, view)
  if (reason) return { title, blocks: [muted(reason), ...skipped(view.problems)] }

  const winners = (await ponytail.ctx.get('skills')?.list({ cwd: workspaceOf(agent), scope: agent })) ?? []
  const others = new Map(
    winners.filter(({ provider }) => provider !== PLUGIN).map(({ name, source }) => [name, source]),
  )
  function originOf({ name, path }: SkillFile) {
    const other = others.get(name)
    if (other) return t(`replaced by the ${other} skill of this name`, `已被 ${other} 中的同名技能取代`)
    return view.folder && path.startsWith(view.folder.path) ? path : t('packaged', '随包提供')
  }

  const rows = view.skills.map((skill) => [skill.name, callersOf(skill), originOf(skill)])
  const head = [t('Skill', '技能'), t('Called by', '调用方'), t('From', '来源')]
  return { title, blocks: [{ kind: 'table', head, rows, filterable: rows.length > 12 }, ...skipped(view.problems)] }
}

function callersOf({ invocation: { modelInvocable, userInvocable } }: SkillFile) {
  if (modelInvocable) return userInvocable ? t('model, you', '模型、用户') : t('model', '模型')
  return userInvocable ? t('you', '用户') : t('nobody', '无')
}
