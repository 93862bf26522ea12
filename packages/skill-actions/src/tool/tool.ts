import { defineTool } from '@deepseek-ai/dsh-tools'
import {
  type Agent,
  causeOf,
  type Context,
  type ToolDefinition,
  realPath,
  writeReachOf,
  writeRootOf,
} from '@dsh-lean/core/internal'
import { TOOL } from '../config.ts'
import type { Skill } from '../format/skill.ts'
import type { History } from '../history.ts'
import { isUseOf } from '../library/standing.ts'
import { trustedEntry, unusable, type View } from '../library/view.ts'
import { type Plan, planRun } from '../run/plan.ts'
import type { Run } from '../run/runner.ts'
import type { Services } from '../services.ts'

export function skillRunTool(ctx: Context, { library, log, run, history }: Services): ToolDefinition {
  return defineTool({
    name: TOOL,
    description: "Run a loaded skill's scripts to get real data.",
    parameters: {
      skill: { type: 'string', required: true },
      action: { type: 'string', description: 'Omit to run all in order.' },
      params: { type: 'object', additionalProperties: true, description: "As the skill's schema says." },
    },
    output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
    async execute({ skill: name, action, params = {} }, { agent, callId, signal }) {
      if (!agent) throw new Error(`${TOOL} needs a session`)
      let plan: Plan
      try {
        const view = library.fresh(agent)
        const skill = runnableSkill(history, agent, view, name)
        plan = await planRun({
          skill,
          action,
          params,
          workspace: view.workspace,
          reach: writeReachOf(ctx, agent),
          root: realPath(writeRootOf(ctx, agent)),
        })
      } catch (error) {
        log.write('info', agent, `refused ${name}: ${causeOf(error).split('\n')[0]}`)
        throw error
      }

      const ask = async (reason: string) =>
        (await ctx.get('approval')?.request({ agent, toolName: TOOL, callId, reason, signal })) === 'allowed-once'
      const result = await run(plan, { agent, signal, ask })
      const text = describeRun(plan, result)
      if (result.outcomes.some(({ failure }) => failure)) throw new Error(`${text}\n\n${INVENT_NOTHING}`)
      return text
    },
    presentCall: ({ skill, params }) => ({
      card: 'generic',
      title: `Run skill ${skill}`,
      kind: 'execute',
      rawInput: params,
    }),
  })
}

const INVENT_NOTHING = 'Report this failure to the user. Do not invent, guess or reuse data in its place.'

function runnableSkill(history: History, agent: Agent, view: View, name: string): Skill {
  const entry = trustedEntry(view, name)
  const { skill, state } = entry
  if (!view.usable.has(skill.alias)) throw unusable(entry)
  const wasNamed = () =>
    history.wasActivated(agent, skill.alias) || history.choices(agent).some((choice) => isUseOf(skill, choice))
  if (state === 'manual' && !wasNamed()) {
    throw new Error(`${skill.name} is manual: it runs only after the user names it, as with /${skill.alias}`)
  }
  return skill
}

function describeRun({ steps, grants, reach }: Plan, { outcomes, confined }: Run): string {
  const parts = outcomes.map(({ action, output, failure }) => {
    if (failure) return [`${action} failed: ${failure}`, output].filter(Boolean).join('\n')
    const text = output || '(no output)'
    return steps.length > 1 ? `[${action}]\n${text}` : text
  })
  const skipped = steps.slice(outcomes.length).map(({ action }) => action)
  if (skipped.length > 0) parts.push(`Not run: ${skipped.join(', ')}.`)
  if (grants.withheld.length > 0)
    parts.push(`[This session is ${reach}, so it withheld writes to ${grants.withheld.join(', ')}.]`)
  if (!confined) parts.push("[This ran unconfined: the skill's permissions were not enforced.]")
  return parts.join('\n\n')
}
