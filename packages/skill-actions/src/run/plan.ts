import { didYouMean, UserError } from '@dsh-lean/core/internal'
import type { Action } from '../format/manifest.ts'
import { type Script, scriptOf } from '../format/script.ts'
import type { Skill } from '../format/skill.ts'
import { messages } from '../locales/index.ts'
import { argumentsOf } from './arguments.ts'
import { type Grants, grantsOf } from './grants.ts'
import type { Location } from './location.ts'
import { checkParams, type Params } from './params.ts'
import { type Runtime, runtimeOf } from './runtime.ts'

export interface Request {
  skill: Skill
  /** All of them, in order, if absent. */
  action?: string
  params: Params
  location: Location
  /** Where the interpreter is looked for, if not there. A sample runs elsewhere, with the project's Python. */
  project?: Location
}

export interface Step {
  action: string
  script: Script
  runtime: Runtime
  args: string[]
}

/** Everything that a run would do. Making one starts no script. */
export interface Plan {
  skill: Skill
  location: Location
  grants: Grants
  steps: Step[]
}

export async function planRun({
  skill,
  action: wanted,
  params: given,
  location,
  project = location,
}: Request): Promise<Plan> {
  const actions = actionsFor(skill, wanted)
  const params = await checkParams(skill, given)
  const steps: Step[] = []
  for (const action of actions) {
    const script = scriptOf(skill, action)
    const runtime = await runtimeOf(script.language, skill.folder, project)
    steps.push({ action: action.name, script, runtime, args: argumentsOf(action, params) })
  }
  return { skill, location, grants: grantsOf(skill, location), steps }
}

export function argvOf({ runtime, script, args }: Step): string[] {
  return [...runtime.argv, script.path, ...args]
}

function actionsFor({ name: skill, actions, run_all: runsAll }: Skill, wanted?: string): Action[] {
  const names = actions.map(({ name }) => name)
  if (names.length === 0) throw new UserError(messages.noActions(skill))
  if (!wanted && !runsAll && names.length > 1) throw new UserError(messages.nameAnAction(skill, names.join(', ')))
  if (!wanted) return actions
  if (!names.includes(wanted)) {
    throw new UserError(messages.noSuchAction(skill, wanted, names.join(', '), didYouMean(wanted, names)))
  }
  return actions.filter(({ name }) => name === wanted)
}
