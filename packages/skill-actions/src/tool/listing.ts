import {
  type Agent,
  contain,
  type Context,
  lastPrefixMentions,
  lastSentTools,
  reassembleWhen,
  watchModel,
} from '@dsh-lean/core/internal'
import type { Library } from '../library/library.ts'
import { TOOL } from '../names.ts'

export interface Listing {
  /** Whether the session's requests list the tool. Where they do not, it can still be called by name. */
  isListed(agent: Agent): boolean
}

/**
 * Lists the tool in the sessions that begin while a skill with actions is installed, and keeps it there. A session
 * that began earlier gets it only on a model that takes added tools; on another its whole history would be a cache miss.
 */
export function mountListing(ctx: Context, library: Library): Listing {
  const modelOf = watchModel(ctx)
  const decided = new WeakMap<Agent, boolean>()
  const masks = new Map<Agent['session'], { agent: Agent; lift?: () => void }>()
  const hasActions = (agent: Agent) => library.current(agent).entries.some(({ skill }) => skill.actions.length > 0)

  /** For a resumed or forked session: what its last request says, unless that was an anchored opening. */
  function precedent(agent: Agent): boolean | undefined {
    return ctx.get('leanAnchor')?.lastWasOpening(agent) ? undefined : lastPrefixMentions(agent, TOOL)
  }

  function isListed(agent: Agent): boolean {
    return decided.get(agent) ?? precedent(agent) ?? hasActions(agent)
  }

  /** Code Mode describes its tools in the system text, all of which would be sent again. */
  function canJoin(agent: Agent): boolean {
    return !lastSentTools(agent).some(({ name }) => name === 'run_code') && modelOf(agent).tools
  }

  function hide(agent: Agent): void {
    const lift = masks.get(agent.session)?.lift ?? agent.ctx.tools.restrict({ deny: [TOOL] })
    masks.set(agent.session, { agent, lift })
  }

  function release(agent: Agent): void {
    masks.get(agent.session)?.lift?.()
    masks.delete(agent.session)
  }

  function settle(agent: Agent): undefined {
    contain(ctx, () => library.recent(agent))
    contain(ctx, () => (isListed(agent) ? release(agent) : hide(agent)))
  }

  ctx.on('agent/created', ({ agent }) => settle(agent))
  ctx.on('agent/inbox/claimed', ({ agent }) => settle(agent))
  ctx.on('agent/disposed', ({ agent }) => release(agent))
  reassembleWhen(ctx, async (agent) => {
    if (!masks.has(agent.session) || !contain(ctx, () => hasActions(agent) && canJoin(agent))) return false
    decided.set(agent, true)
    release(agent)
    return true
  })
  // A step's tools are listed before this event and called after it. So a skill that came later can still run.
  ctx.on('agent/pre-step', ({ agent }, next) => {
    const mask = masks.get(agent.session)
    if (!ctx.get('leanAnchor')?.isOpening(agent)) decided.set(agent, !mask)
    if (mask?.lift && contain(ctx, () => hasActions(agent))) {
      mask.lift()
      mask.lift = undefined
    }
    return next()
  })
  ctx.on('session/event', (session, { type }) => {
    const mask = type === 'step/end' ? masks.get(session) : undefined
    if (mask) hide(mask.agent)
  })
  ctx.effect(() => () => {
    for (const { agent } of masks.values()) release(agent)
  })
  for (const agent of ctx.get('agents')?.list() ?? []) settle(agent)

  return { isListed }
}
