import { createHash } from 'node:crypto'
import {
  type Agent,
  assemblePrompt,
  causeOf,
  contain,
  logWarning,
  type Note,
  openNotes,
  resolveVariables,
} from '@dsh-lean/core/internal'
import { PLUGIN } from '../name.ts'
import type { Ponytail, View } from '../ponytail.ts'
import { HEADING } from './payload.ts'

/** How the rules get to an agent's model: in its prompt, in a message of their own, or not at all. */
export type Route = 'prompt' | 'message' | 'hidden'

export type RouteOf = (agent: Agent) => Promise<Route>

const RULES = 'dsh_lean_ponytail_rules'
const WARNING = 'dsh_lean_ponytail_warning'

const DUPLICATE_WARNING =
  'The workspace instructions also hold a copy of the Ponytail rules. Apply them once, at the level named in the PONYTAIL MODE line.'
const WITHDRAWAL = 'PONYTAIL MODE OFF. The Ponytail rules in earlier messages no longer apply.'

export function mountRules(ponytail: Ponytail): RouteOf {
  const { ctx, options } = ponytail
  const sent = new WeakMap<Agent, { rules: string; warning: string }>()

  function textsOf({ level, rules, duplicates, opening }: View) {
    const payload = opening ? '' : (rules?.payloads[level] ?? '')
    const warn = payload !== '' && duplicates.length > 0 && options.warnOnDuplicateInstructions
    return { rules: payload, warning: warn ? DUPLICATE_WARNING : '' }
  }

  // The text travels in variables, which the host never scans for `{{ }}`. It reads them in this order.
  ctx.systemPrompt.variable(RULES, ({ agent }) => {
    if (!agent) return ''
    contain(ctx, () => sent.set(agent, textsOf(ponytail.step(agent))))
    return sent.get(agent)?.rules ?? ''
  })
  ctx.systemPrompt.variable(WARNING, ({ agent }) => (agent && sent.get(agent)?.warning) ?? '')
  const { placement, contextName: name, contextOrder: order } = options
  // This fails when another plugin has taken the name.
  const isRegistered = contain(ctx, () => {
    ctx.systemPrompt[placement]({ name, order, text: `{{${RULES}}}` })
    ctx.systemPrompt[placement]({ name: `${name}:duplicate`, order, text: `{{${WARNING}}}` })
    return true
  })

  // The host does not say which presets drop contexts or sections, so look at an assembly.
  const routeOf: RouteOf = async (agent) => {
    const prompt = await assemblePrompt(ctx, agent)
    const entry = (placement === 'context' ? prompt.contexts : prompt.sections).find((part) => part.name === name)
    if (!entry || !isRegistered) return 'message'
    return resolveVariables(prompt, entry.text).includes(HEADING) ? 'prompt' : 'hidden'
  }

  // A session's preset is fixed once it has taken a step, and so is its route.
  const routes = new WeakMap<Agent, Route>()
  ctx.on('agent/pre-step', async ({ agent }, next) => {
    if (sent.get(agent)?.rules && !routes.has(agent)) {
      await routeOf(agent).then(
        (route) => routes.set(agent, route),
        (error: unknown) => logWarning(ctx, causeOf(error)),
      )
    }
    return next()
  })

  openNotes(ctx, PLUGIN, ({ agent, told }) => {
    const { rules = '', warning = '' } = (routes.get(agent) === 'message' && sent.get(agent)) || {}
    if (rules === '' && told.size === 0) return []
    return noteUnlessLatest([rules || WITHDRAWAL, warning].filter(Boolean).join('\n'), told, agent.session.seq)
  })
  return routeOf
}

/** `seq` keeps topics apart, so that going back to an earlier level is news again. */
function noteUnlessLatest(text: string, told: ReadonlySet<string>, seq: number): Note[] {
  const digest = createHash('sha256').update(text).digest('base64url')
  if ([...told].at(-1)?.startsWith(digest)) return []
  return [{ text, summary: text.split('\n', 1).join(''), topics: [`${digest} ${seq}`] }]
}
