import { hash } from 'node:crypto'
import { defineTool } from '@deepseek-ai/dsh-tools'
import {
  type Agent,
  causeOf,
  type Context,
  dataPath,
  inLocale,
  openCards,
  type Report,
  serveRpc,
  type Text,
  textOfError,
  UserError,
} from '@dsh-lean/core/internal'
import { z } from 'zod'
import type { Skill } from '../format/skill.ts'
import { isUseOf } from '../library/status.ts'
import { trustedEntry, unusable } from '../library/view.ts'
import { messages } from '../locales/index.ts'
import { PLUGIN, TOOL } from '../names.ts'
import { locationOf } from '../run/location.ts'
import { type Plan, planRun, type Request } from '../run/plan.ts'
import { hasFailed, runReport, runText } from '../run/report.ts'
import type { Services } from '../services.ts'

const INVENT_NOTHING = 'Report this failure to the user. Do not invent, guess or reuse data in its place.'

const CallKey = z.strictObject({ sessionId: z.string(), callId: z.string() })
const cardIdOf = ({ sessionId, callId }: z.output<typeof CallKey>) =>
  hash('sha256', `${sessionId} ${callId}`).slice(0, 32)

export function mountTool(ctx: Context, { library, log, run, history }: Services): void {
  // The log holds only the model's English text, so the user's card is kept beside it.
  const cards = openCards(dataPath(ctx, 'cards', TOOL))
  serveRpc(ctx, PLUGIN, { run: (call) => cards.load(cardIdOf(CallKey.parse(call))) })

  function runnableSkill(agent: Agent, name: string): Skill {
    const view = library.fresh(agent)
    const entry = trustedEntry(view, name)
    const { skill, state } = entry
    if (!view.usable.has(skill.alias)) throw unusable(entry)
    const wasNamed =
      history.wasActivated(agent, skill.alias) || history.choices(agent).some((choice) => isUseOf(skill, choice))
    if (state === 'manual' && !wasNamed) throw new UserError(messages.isManual(skill.name, skill.alias))
    return skill
  }

  async function planFor(agent: Agent, name: string, call: Pick<Request, 'action' | 'params'>): Promise<Plan> {
    try {
      return await planRun({
        ...call,
        skill: runnableSkill(agent, name),
        location: locationOf(ctx, agent, library.home),
      })
    } catch (error) {
      const [en = '', zh = ''] = ['en', 'zh'].map((locale) => inLocale(textOfError(error), locale).split('\n')[0])
      log.write('info', agent, messages.logRefused(name, { en, zh }))
      throw error
    }
  }

  const tool = defineTool({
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
      const show = (report: Report) =>
        void cards
          .save(cardIdOf({ sessionId: agent.id, callId }), report)
          .catch((error: unknown) => ctx.logger.warn(causeOf(error)))
      function showRefusal(error: unknown): never {
        const text = textOfError(error)
        show(signal.aborted ? { title: text } : { title: messages.wasNotRun(name), blocks: [{ kind: 'text', text }] })
        throw error
      }
      async function ask(question: Text) {
        const [en, zh] = [inLocale(question, 'en'), inLocale(question, 'zh')]
        const request = { toolName: TOOL, callId, reason: en, displayReason: { en, zh }, signal }
        return agent !== undefined && (await ctx.get('approval')?.request({ agent, ...request })) === 'allowed-once'
      }

      const plan = await planFor(agent, name, { action, params }).catch(showRefusal)
      const result = await run(plan, { agent, signal, ask }).catch(showRefusal)
      show(runReport(plan, result))
      if (hasFailed(result)) throw new Error(`${runText(plan, result)}\n\n${INVENT_NOTHING}`)
      return runText(plan, result)
    },
    presentCall: ({ skill, params }) => ({
      card: 'generic',
      title: `Run skill ${skill}`,
      kind: 'execute',
      rawInput: params,
    }),
  })
  ctx.tools.register(tool)
}
