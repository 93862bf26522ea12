import { dirname, relative } from 'node:path'
import { type Agent, isWithin, muted, type Report, type Text } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import { PLUGIN } from '../names.ts'
import type { Ponytail } from '../ponytail.ts'
import type { SkillFile } from '../skills/files.ts'
import { skipped, whyNoSkills } from './status.ts'

export async function skills(ponytail: Ponytail, agent: Agent): Promise<Report> {
  const view = ponytail.viewOf(agent)
  const title = messages.skillsTitle
  const reason = whyNoSkills(ponytail, view)
  if (reason) return { title, blocks: [muted(reason), ...skipped(view.problems)] }

  const winners = (await ponytail.ctx.get('skills')?.list({ cwd: view.cwd, scope: agent })) ?? []
  const others = new Map(
    winners.filter(({ provider }) => provider !== PLUGIN).map(({ name, source }) => [name, source]),
  )
  function originOf({ name, path }: SkillFile): Text {
    const other = others.get(name)
    if (other) return messages.replacedBy(other)
    const { folder } = view
    return folder && isWithin(folder.path, path) ? relative(dirname(folder.path), path) : messages.packaged
  }

  const rows = view.skills.map((skill) => [skill.name, callersOf(skill), originOf(skill)])
  const head = [messages.skill, messages.calledBy, messages.from]
  return { title, blocks: [{ kind: 'table', head, rows, filterable: rows.length > 12 }, ...skipped(view.problems)] }
}

function callersOf({ invocation: { modelInvocable, userInvocable } }: SkillFile): Text {
  if (modelInvocable) return userInvocable ? messages.modelAndUser : messages.model
  return userInvocable ? messages.user : messages.nobody
}
