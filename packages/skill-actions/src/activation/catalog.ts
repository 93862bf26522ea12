import type { SkillCandidate, SkillLookupOptions } from '@deepseek-ai/dsh-skill'
import { askingAgent, type Context } from '@dsh-lean/core/internal'
import { PLUGIN } from '../config.ts'
import type { Library } from '../library/library.ts'
import type { Entry } from '../library/view.ts'

/** After the host's project skills and before its user skills. */
const RANK = 300

/** Lists the skills in the host's catalog and slash menu, under their aliases. */
export function mountCatalog(ctx: Context, library: Library): void {
  function list(lookup: SkillLookupOptions): SkillCandidate[] {
    const agent = askingAgent(lookup)
    const view = agent ? library.current(agent) : library.inFolder(lookup.cwd ?? library.home)
    return [...view.usable.values()].map(toCandidate)
  }

  ctx.inject(['skills'], (scope) => {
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
  return {
    name: skill.alias,
    description: skill.description,
    invocation: { modelInvocable: state === 'auto', userInvocable: true },
    source: `${origin}-ponytail`,
    provider: PLUGIN,
    resourceBase: { kind: 'directory', path: skill.folder },
    rank: RANK,
    locator: skill.name,
  }
}
