import type { SkillCandidate, SkillLookupOptions } from '@deepseek-ai/dsh-skill'
import { type Agent, askingAgent, type Context, hostHas, listSkills, realPath } from '@dsh-lean/core/internal'
import type { Skill } from '../format/skill.ts'
import type { Library } from '../library/library.ts'
import { type Entry, skillsIn } from '../library/view.ts'
import { PLUGIN } from '../names.ts'

/** After the host's project skills, and before ponytail-rules, which reads the same folders but knows no actions. */
const RANK = 255

/** Lists the skills in the host's catalog and slash menu, under their aliases. */
export function mountCatalog(ctx: Context, library: Library): void {
  function list(lookup: SkillLookupOptions): SkillCandidate[] {
    const agent = askingAgent(lookup)
    const view = agent ? library.current(agent) : library.inFolder(lookup.cwd ?? library.home)
    // A SKILL.md that is switched off here keeps its name, or ponytail-rules would list it in our place.
    const off = view.entries.filter(
      ({ skill, state }) => skill.invocation && (state === 'off' || state === 'outOfScope'),
    )
    return [...view.usable.values(), ...off].map(toCandidate)
  }

  ctx.inject(['skills'], (scope) => {
    if (!hostHas(scope, 'skills')) return
    scope.skills.registerProvider(({ invalidate, signal }) => {
      library.onChange.add(invalidate)
      signal.addEventListener('abort', () => library.onChange.delete(invalidate))
      return {
        name: PLUGIN,
        list: (lookup) => Promise.resolve(list(lookup)),
        // The template comes as a note, so the model never gets it twice and compaction is noticed.
        get: (candidate) =>
          Promise.resolve({
            ...candidate,
            content: `Follow the latest <skill name="${String(candidate.locator)}"> message.`,
          }),
      }
    })
  })
}

function toCandidate({ skill, state, origin }: Entry): SkillCandidate {
  const isUsable = state === 'auto' || state === 'manual'
  return {
    name: skill.alias,
    description: skill.description,
    invocation: {
      modelInvocable: state === 'auto',
      userInvocable: isUsable && skill.invocation?.userInvocable !== false,
    },
    source: `${origin}-ponytail`,
    provider: PLUGIN,
    resourceBase: { kind: 'directory', path: skill.folder },
    rank: RANK,
    locator: skill.name,
  }
}

/** The skills that wait for trust here while another plugin lists their very folder, each with that plugin's name. */
export async function listedByOthers(ctx: Context, agent: Agent, library: Library): Promise<Map<Skill, string>> {
  try {
    const waiting = skillsIn(library.current(agent), 'waiting').filter(({ invocation }) => invocation)
    const listed = waiting.length > 0 ? await listSkills(ctx, agent) : []
    const providers = new Map(
      listed.map(({ resourceBase: base, provider }) => [base?.kind === 'directory' && realPath(base.path), provider]),
    )
    return new Map(
      waiting.flatMap((skill) => (providers.has(skill.folder) ? [[skill, providers.get(skill.folder) ?? '']] : [])),
    )
  } catch {
    // The host reports a list that cannot be read.
    return new Map()
  }
}
