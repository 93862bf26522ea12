import { joinText, type Text } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import { type Advice, adviceOn, grantFaults } from './advice.ts'
import {
  filesNeededBy,
  type Need,
  NO_PACKAGE,
  packagesWith,
  neededByArguments,
  neededByErrors,
  othersNeededBy,
} from './needs.ts'
import type { Plan, Step } from './plan.ts'
import type { Exit } from './process.ts'
import type { Survey } from './survey.ts'

export interface FinishedStep {
  step: Step
  exit: Exit
  failed: boolean
}

/** The end of an error output says the most. */
const MAX_ERROR_CHARS = 20_000
const MAY_BE_REFUSAL = /No such file|ENOENT|Read-only|EROFS|Permission denied|EACCES|not permitted|not found/i

/**
 * What a confined run may have lacked. A run that succeeded is looked at too, since a script that is shown no files
 * reports no errors in them.
 */
export function diagnose(plan: Plan, { deadLinks }: Survey, finished: readonly FinishedStep[]): Advice {
  const { skill, grants } = plan
  const needs: Need[] = []
  const notes: Text[] = grantFaults(plan)
  let mayBeRefusal = false
  for (const { step, exit, failed } of finished) {
    const errors = `${failed ? exit.stdout.slice(-MAX_ERROR_CHARS) : ''}\n${exit.stderr.slice(-MAX_ERROR_CHARS)}`
    // A refused write raises an error, so a script that succeeded did not try it.
    const files = filesNeededBy(plan, step.script).filter(({ kind }) => failed || kind === 'read')
    needs.push(...neededByErrors(plan, errors), ...neededByArguments(plan, step.args), ...files)
    if (!failed) continue
    mayBeRefusal = MAY_BE_REFUSAL.test(errors)
    const isLikely = (need: Need) =>
      need.kind !== 'env' || errors.includes(need.name) || process.env[need.name] !== undefined
    needs.push(...othersNeededBy(plan, step.script).filter(isLikely))
    notes.push(...unsetVariables(plan), ...missingModule(plan, step, errors))
  }

  const advice = adviceOn(plan, needs, deadLinks)
  const list = (paths: string[]) => paths.join(', ') || messages.nothing
  const { read, write } = skill.permissions.file
  const granted = messages.grantsAre(list(read), list(write), grants.network ? messages.on : messages.switchedOff)
  return {
    ...advice,
    notes: [...notes, ...advice.notes, ...(advice.notes.length > 0 || mayBeRefusal ? [granted] : [])],
  }
}

export function unsetVariables({ skill }: Pick<Plan, 'skill'>): Text[] {
  return skill.permissions.env.flatMap((name, index) =>
    process.env[name] ? [] : joinText([skill.place(['permissions', 'env', index]), messages.variableUnset(name)], ': '),
  )
}

function missingModule({ skill }: Plan, { runtime: { argv, source } }: Step, errors: string): Text[] {
  const [module, name] = [/No module named '([\w.]+)'/.exec(errors)?.[1], NO_PACKAGE.exec(errors)?.[1]]
  if (module && source) return [messages.noModule(module, argv[0], source)]
  return name && !packagesWith(name, skill.folder) ? [messages.noPackage(name, skill.folder)] : []
}
