import {
  type Agent,
  type Context,
  didYouMean,
  inLocale,
  joinText,
  listSkills,
  type Text,
  warning,
} from '@dsh-lean/core/internal'
import { aliasOf, selects } from '../format/names.ts'
import type { Skill } from '../format/skill.ts'
import type { Settings } from '../library/settings.ts'
import { skillsIn, type View } from '../library/view.ts'
import { messages } from '../locales/index.ts'
import { PLUGIN } from '../names.ts'
import { locationOf } from '../run/location.ts'
import { sandboxFault } from '../sandbox/confine.ts'
import type { Services } from '../services.ts'
import { tokenize } from '../triggers/prose.ts'
import { type Checkup, checkUp, checkupBlocks, describePython } from './checkup.ts'
import { type Command, listOrNone } from './shared.ts'

const MAX_BLOCKS = 100

export function doctorCommand(ctx: Context, { library, host }: Services): Command {
  return {
    path: 'doctor',
    summary: messages.doctorSummary,
    async run(_, { agent }) {
      const [view, location] = [library.fresh(agent), locationOf(ctx, agent, library.home)]
      const skills = view.entries.filter(({ state }) => state !== 'shadowed').map(({ skill }) => skill)
      const general = [
        ...view.broken.map(({ problem }) => problem),
        ...view.problems,
        ...[library.trust.problem() ?? []].flat(),
        ...mistypedSelectors(library.settings(), skills),
        ...sharedTriggers(view),
        ...(await hostCollisions(ctx, agent, view)),
      ]
      const checkups = new Map<Skill, Checkup>()
      for (const skill of skills) checkups.set(skill, await checkUp(skill, location))

      const blocks = [...host.warnings(), ...general.map(warning), ...[...checkups.values()].flatMap(checkupBlocks)]
      const count = blocks.filter((block) => block.kind === 'text' && block.tone === 'warning').length
      const fault = await sandboxFault()
      const enforcer = process.platform === 'darwin' ? 'sandbox-exec' : 'bubblewrap'
      const named = (test: (skill: Skill) => boolean) => listOrNone(skills.filter(test).map(({ name }) => name))
      const rows: [Text, Text][] = [
        [messages.machineEnforces, fault ? messages.enforcesNothing(fault) : messages.enforcesAll(enforcer)],
        [messages.sessionSandbox, location.mode],
        [messages.workingDirectory, location.directory],
        ...pythonRows(checkups),
        [messages.haveNetwork, named(({ permissions }) => permissions.network.enabled)],
        [messages.mayRunUnconfined, named((skill) => library.trust.of(skill) === 'unconfined')],
        [messages.waitingForTrust, listOrNone(skillsIn(view, 'waiting').map(({ name }) => name))],
      ]
      return {
        title: count === 0 ? messages.noProblems : messages.problemCount(count),
        blocks: [...blocks.slice(0, MAX_BLOCKS), { kind: 'facts', rows }],
      }
    },
  }
}

/** A row for each interpreter, with the skills that get it. */
function pythonRows(checkups: Map<Skill, Checkup>): [Text, Text][] {
  const uses = [...checkups].flatMap(([{ name }, { python }]) =>
    python ? { name, python: describePython(python) } : [],
  )
  return [...Map.groupBy(uses, ({ python }) => inLocale(python, 'en')).values()].map((group) => [
    'Python',
    joinText([group[0]?.python ?? '', group.map(({ name }) => name).join(', ')], ': '),
  ])
}

/** A name in `disable` may belong to another project's skill, so only one that is nearly a name here is reported. */
function mistypedSelectors({ disable }: Settings, skills: Skill[]): Text[] {
  const aliases = skills.map(({ alias }) => alias)
  return disable.value.flatMap((selector) => {
    const hint = !aliases.some((alias) => selects(selector, alias)) && didYouMean(aliasOf(selector), aliases)
    return hint ? joinText([disable.from, messages.selectsNothing(selector, hint)], ': ') : []
  })
}

function sharedTriggers({ usable }: View): Text[] {
  const uses = [...usable.values()].flatMap(({ skill }) => [
    ...skill.words.map((word) => ({ skill, shown: word, key: tokenize(word).join(' ') })),
    ...skill.patterns.map(String).map((pattern) => ({ skill, shown: pattern, key: pattern })),
  ])
  return [...Map.groupBy(uses, ({ key }) => key).values()].flatMap((group) => {
    const owners = [...new Set(group.map(({ skill }) => skill))]
    const names = owners.sort((a, b) => b.priority - a.priority || (a.alias < b.alias ? -1 : 1)).map(({ name }) => name)
    return names.length > 1 ? messages.sharedTrigger(group[0]?.shown ?? '', names.join(', '), names[0] ?? '') : []
  })
}

/** The host's copy of a skill that was adopted from it has the same description, and is no rival. */
async function hostCollisions(ctx: Context, agent: Agent, { usable }: View): Promise<Text[]> {
  return (await listSkills(ctx, agent))
    .filter(({ name, provider }) => provider !== PLUGIN && usable.has(name))
    .filter(({ name, description }) => description !== usable.get(name)?.skill.description)
    .map(({ name, source }) => messages.hostCollision(name, source))
}
