import { dirname } from 'node:path'
import type { SkillCandidate, SkillProvider } from '@deepseek-ai/dsh-skill'
import { parseSkill } from '@dsh-lean/core'
import { type Agent, askingAgent, contain, watchFile, workspaceOf } from '@dsh-lean/core/internal'
import { PLUGIN } from '../name.ts'
import type { Ponytail, View } from '../ponytail.ts'
import { MAX_TEXT_BYTES, type SkillFile } from './files.ts'

export function mountSkills(ponytail: Ponytail): void {
  ponytail.ctx.inject(['skills'], (ctx) => {
    // The host keeps each agent's list until it is told of a change, so remember what each list was made from.
    const listed = new WeakMap<Agent, View>()

    ctx.skills.registerProvider(({ invalidate }) => {
      function refresh(agent: Agent, view: View) {
        const old = listed.get(agent)
        if (!old || (old.skills === view.skills && old.opening === view.opening)) return
        listed.delete(agent)
        invalidate()
      }
      ctx.effect(() => ponytail.onStep(refresh))
      ctx.on('session/event', (session, { type }) => {
        const agent = type === 'command/done' && ctx.get('agents')?.get(session.id)
        if (agent) contain(ctx, () => refresh(agent, ponytail.look(workspaceOf(agent), agent, 'step')))
      })
      return { name: PLUGIN, list, get }
    })

    const rank = ponytail.options.skillRank
    async function list(lookup: Parameters<SkillProvider['list']>[0]): Promise<SkillCandidate[]> {
      const agent = askingAgent(lookup)
      const view = ponytail.look(lookup.cwd ?? process.cwd(), agent, 'step')
      if (agent) listed.set(agent, view)
      return view.skills.map((skill) => candidateOf(skill, rank, view.opening))
    }
  })
}

/** An anchored opening gets no catalog, but the user can still call a skill by name. */
function candidateOf(skill: SkillFile, rank: number, opening: boolean): SkillCandidate {
  return {
    ...skill,
    invocation: { ...skill.invocation, modelInvocable: skill.invocation.modelInvocable && !opening },
    source: 'ponytail',
    provider: PLUGIN,
    resourceBase: { kind: 'directory', path: dirname(skill.path) },
    locator: skill.path,
    rank,
  }
}

const get: SkillProvider['get'] = async ({ locator, source, provider, resourceBase, path }) => {
  const { value: skill } = watchFile(String(locator), MAX_TEXT_BYTES, parseSkill)()
  return skill && { ...skill, source, provider, resourceBase, path }
}
