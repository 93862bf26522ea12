import { dirname } from 'node:path'
import type { SkillCandidate, SkillProvider } from '@deepseek-ai/dsh-skill'
import { parseSkill } from '@dsh-lean/core'
import { type Agent, askingAgent, contain, hostHas, rememberFor, watchFile } from '@dsh-lean/core/internal'
import { PLUGIN } from '../names.ts'
import type { Ponytail, View } from '../ponytail.ts'
import { MAX_TEXT_BYTES, type SkillFile } from './files.ts'

export function mountSkills(ponytail: Ponytail): void {
  ponytail.ctx.inject(['skills'], (ctx) => {
    if (!hostHas(ctx, 'skills')) return
    // The host keeps a list for each agent and folder until it is told of a change, so remember what each was made from.
    const listed = rememberFor((_: Agent) => new Map<string, View>())

    ctx.skills.registerProvider(({ invalidate }) => {
      function refresh(agent: Agent, view: View) {
        const old = listed(agent).get(view.cwd)
        if (!old || (old.skills === view.skills && old.opening === view.opening)) return
        listed(agent).clear()
        invalidate()
      }
      ctx.effect(() => ponytail.onStep(refresh))
      // The `/` menu asks between steps, so a command's change must show without one.
      ctx.on('session/event', (session, { type }) => {
        const agent = type === 'command/done' && ctx.get('agents')?.get(session.id)
        if (agent) contain(ctx, () => refresh(agent, ponytail.viewOf(agent, 'some')))
      })
      return { name: PLUGIN, list, get }
    })

    const rank = ponytail.options.skillRank
    async function list(lookup: Parameters<SkillProvider['list']>[0]): Promise<SkillCandidate[]> {
      const agent = askingAgent(lookup)
      const view = ponytail.viewAt(lookup.cwd ?? process.cwd(), agent, 'some')
      if (agent) listed(agent).set(view.cwd, view)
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
