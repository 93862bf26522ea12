import { didYouMean, t, UserError, type WriteReach } from '@dsh-lean/core/internal'
import { scriptOf, type Skill } from '../format/skill.ts'
import { type Grants, grantsOf } from './grants.ts'
import { argumentsOf, checkParams, type Params } from './params.ts'
import type { Command } from './process.ts'
import { environmentFor, runtimeOf } from './runtime.ts'

export interface Request {
  skill: Skill
  /** All of them, in order, if absent. */
  action?: string
  params: Params
  workspace: string
  reach: WriteReach
  /** Where the session's sandbox allows writes, if the working directory may be another folder. */
  root?: string
}

/** Everything that a run would do. Making one starts no script. */
export interface Plan {
  skill: Skill
  workspace: string
  reach: WriteReach
  grants: Grants
  steps: { action: string; command: Command; runtimeFiles: string[] }[]
}

export async function planRun({
  skill,
  action: wanted,
  params: given,
  workspace,
  reach,
  root,
}: Request): Promise<Plan> {
  const actions = skill.actions.filter(({ name }) => !wanted || name === wanted)
  const names = skill.actions.map(({ name }) => name)
  if (names.length === 0) throw new UserError(t(`${skill.name} has no actions.`, `${skill.name} 没有动作。`))
  if (wanted && actions.length === 0) {
    throw new UserError(
      t(
        `${skill.name} has no action "${wanted}". It has: ${names.join(', ')}.`,
        `${skill.name} 没有动作“${wanted}”。现有：${names.join('、')}。`,
      ),
      didYouMean(wanted, names),
    )
  }

  const params = await checkParams(skill, given)
  const steps: Plan['steps'] = []
  for (const action of actions) {
    const { path, language } = scriptOf(skill, action)
    const runtime = await runtimeOf(language)
    const argv = [...runtime.argv, path, ...argumentsOf(action, params)]
    const command = { argv, cwd: workspace, env: environmentFor(runtime, skill.folder) }
    steps.push({ action: action.name, command, runtimeFiles: runtime.read })
  }
  return { skill, workspace, reach, grants: grantsOf(skill, workspace, reach, root), steps }
}
