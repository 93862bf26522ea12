import { type Block, joinText, type Text, textOfError, warning } from '@dsh-lean/core/internal'
import { scriptOf } from '../format/script.ts'
import type { Skill } from '../format/skill.ts'
import { messages } from '../locales/index.ts'
import { type Advice, adviceOn, grantFaults } from '../run/advice.ts'
import { unsetVariables } from '../run/diagnose.ts'
import { grantsOf } from '../run/grants.ts'
import type { Location } from '../run/location.ts'
import { type Access, filesNeededBy, othersNeededBy } from '../run/needs.ts'
import { validatorOf } from '../run/params.ts'
import { fixBlocks } from '../run/report.ts'
import { type Runtime, runtimeOf } from '../run/runtime.ts'
import { survey } from '../run/survey.ts'

/** What would stop a run of one skill here or spoil its result, found without running any of it. */
export interface Checkup extends Advice {
  python?: Runtime
}

export async function checkUp(skill: Skill, location: Location): Promise<Checkup> {
  const notes = [...skill.doubts]
  async function attempt<Result>(
    keys: PropertyKey[] | undefined,
    work: () => Result,
  ): Promise<Awaited<Result> | undefined> {
    try {
      return await work()
    } catch (error) {
      notes.push(joinText([...(keys ? [skill.place(keys)] : []), textOfError(error)], ': '))
      return undefined
    }
  }

  if (skill.actions.length === 0) return { notes }
  await attempt(undefined, () => validatorOf(skill))
  let python: Runtime | undefined
  for (const [index, action] of skill.actions.entries()) {
    const runtime = await attempt(['actions', index], () =>
      runtimeOf(scriptOf(skill, action).language, skill.folder, location),
    )
    if (runtime?.source) python = runtime
  }
  const advice = await attempt(['permissions', 'file'], () =>
    predict({ skill, location, grants: grantsOf(skill, location) }),
  )
  return { notes: [...notes, ...unsetVariables({ skill }), ...(advice?.notes ?? [])], fix: advice?.fix, python }
}

function predict(access: Access): Advice {
  const { skill, grants, location } = access
  const scripts = skill.actions.map((action) => scriptOf(skill, action))
  // Scripts look for many variables that nobody sets. One that is set, and that they will not get, is a surprise.
  const needs = scripts
    .flatMap((script) => [...filesNeededBy(access, script), ...othersNeededBy(access, script)])
    .filter((need) => need.kind !== 'env' || process.env[need.name] !== undefined)
  const { notes, fix } = adviceOn(access, needs, survey(grants).deadLinks)
  const withheld =
    grants.withheld.length > 0 ? [messages.withheldWrites(location.mode, grants.withheld.join(', '))] : []
  const named = (note: Text) => joinText([skill.name, note], ': ')
  return { notes: [...grantFaults(access), ...[...withheld, ...notes].map(named)], fix }
}

export function checkupBlocks(checkup: Checkup): Block[] {
  return [...checkup.notes.map(warning), ...fixBlocks(checkup)]
}

export function describePython({ argv, source = '' }: Runtime): Text {
  return joinText([argv[0], ' (', source, ')'])
}
