import {
  type Agent,
  contain,
  type Context,
  inLocale,
  invokesSkill,
  maskTools,
  openToolRegistry,
  reassembleWhen,
  skillGestures,
  suppressContexts,
  taskContentOf,
  textOf,
} from '@dsh-lean/core/internal'
import { type Anchor, anchorOf } from './anchor.ts'
import { projectHistory } from './history.ts'
import { PLUGIN } from './names.ts'
import type { Preset } from './preset.ts'
import { reasonToSkip, type Situation, toolsFor, wentOutWide } from './skip.ts'

export interface Opening {
  anchor(agent: Agent): Anchor
  situation(agent: Agent): Situation
  /** Whether the request under way is the opening. */
  isHeld(agent: Agent): boolean
  /** That, or between turns whether an ordinary message would get the opening. */
  isNext(agent: Agent): boolean
  /** Whether the latest request in the session's log was its opening. */
  wasLast(agent: Agent): boolean
}

/** A turn that has had no reply yet, in a session that never had one. */
interface Attempt {
  /** What the user says in it. */
  messages: string[]
  /** The opening, while it waits to learn whether one of `names` is a skill. */
  doubt?: { names: string[]; tools: string[] }
  /** These undo the opening; empty when there is none. */
  holds: (() => void)[]
}

const ENDS_ATTEMPT = ['assistant/message', 'tool/call', 'turn/end']

/** Hides all but the opening's tools, and the runtime contexts, from the user's first message to the model's first reply. */
export function mountOpening(ctx: Context, preset: Preset): Opening {
  const registry = openToolRegistry(ctx, PLUGIN)
  const attempts = new Map<Agent['session'], Attempt>()

  const historyOf = projectHistory(ctx)

  const anchor = (agent: Agent) => anchorOf(historyOf(agent), attempts.get(agent.session)?.messages[0])
  const awaitsReply = (agent: Agent) => preset.anchors(agent) && historyOf(agent).repliedAt === null
  const isHeld = (agent: Agent) => (attempts.get(agent.session)?.holds.length ?? 0) > 0

  function situation(agent: Agent): Situation {
    const history = historyOf(agent)
    const triggeredAt = ctx.get('leanSkillActions')?.firstActivation(agent) ?? Infinity
    const skillTriggered = triggeredAt < (history.repliedAt ?? Infinity)
    return { history, mode: anchor(agent).mode, catalog: registry.catalog(agent), skillTriggered }
  }

  function wasLast(agent: Agent): boolean {
    if (!preset.anchors(agent)) return false
    const { request, wentOn } = historyOf(agent)
    return request !== null && !wentOn && !wentOutWide(situation(agent))
  }

  function decide(agent: Agent, attempt: Attempt): void {
    const found = reasonToSkip(situation(agent))
    if (found?.unexpected) throw new Error(`serving the full catalog: ${inLocale(found.reason, 'en')}`)
    if (found || attempt.messages.some((text) => ctx.get('leanSkillActions')?.wouldActivate(agent, text))) return
    const { mode } = anchor(agent)
    // Without its persona there is no opening, and the prompt is too late a place to find that out.
    if (mode === 'spec') preset.minimalPersona()
    const [names, tools] = [attempt.messages.flatMap(skillGestures), toolsFor(situation(agent))]
    if (names.length > 0) attempt.doubt = { names, tools }
    else hold(agent, attempt, tools)
  }

  ctx.on('agent/inbox/claimed', ({ agent, message }) => {
    contain(ctx, () => {
      if (!awaitsReply(agent)) return
      const attempt = attempts.get(agent.session) ?? { messages: [], holds: [] }
      attempts.set(agent.session, attempt)
      const task = taskContentOf(message)
      if (!task) return
      attempt.messages.push(textOf(task))
      release(attempt)
      decide(agent, attempt)
    })
  })

  // "/health" may be a skill or a route, and only the host's skill list knows.
  reassembleWhen(ctx, async (agent) => {
    const attempt = attempts.get(agent.session)
    const doubt = attempt?.doubt
    if (!doubt) return false
    // The host reports a list that cannot be read.
    const isSkill = await invokesSkill(ctx, agent, doubt.names).catch(() => true)
    if (attempt.doubt === doubt && !isSkill) contain(ctx, () => hold(agent, attempt, doubt.tools))
    attempt.doubt = undefined
    return isHeld(agent)
  })

  // The reply is logged before its calls run, so they already meet the full catalog.
  ctx.on('session/event', (session, event) => {
    const attempt = attempts.get(session)
    if (!attempt || !ENDS_ATTEMPT.includes(event.type)) return
    attempts.delete(session)
    release(attempt)
  })
  ctx.effect(() => () => attempts.forEach(release))

  return {
    anchor,
    situation,
    wasLast,
    isHeld,
    isNext: (agent) =>
      attempts.has(agent.session)
        ? isHeld(agent)
        : contain(ctx, () => awaitsReply(agent) && !reasonToSkip(situation(agent))) === true,
  }
}

function hold(agent: Agent, attempt: Attempt, tools: string[]): void {
  try {
    // The host lists skills only beside the `skill` tool, so the mask holds their catalog back too.
    attempt.holds.push(maskTools(agent, tools))
    attempt.holds.push(suppressContexts(agent))
  } catch (error) {
    release(attempt)
    throw error
  }
}

function release(attempt: Attempt): void {
  attempt.doubt = undefined
  for (const undo of attempt.holds.splice(0)) undo()
}
