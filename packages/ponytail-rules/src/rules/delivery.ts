// The rules travel in a message of their own. The host's runtime context would not do: it is sent whole again
// whenever any part of it changes, as at each change of directory.
import { createHash } from 'node:crypto'
import {
  type Agent,
  assemblePrompt,
  causeOf,
  contain,
  hostHas,
  logWarning,
  type Note,
  openNotes,
  resolveVariables,
} from '@dsh-lean/core/internal'
import { PLUGIN } from '../names.ts'
import type { Ponytail, View } from '../ponytail.ts'
import { HEADING } from './payload.ts'

/** How the rules get to an agent's model: in its system text, in a message, or not at all. */
export type Route = 'section' | 'message' | 'hidden'

export type RouteOf = (agent: Agent) => Promise<Route>

const VARIABLE = 'dsh_lean_ponytail_rules'
const DUPLICATE_TOPIC = 'duplicate'

const DUPLICATE_WARNING =
  'The workspace instructions also hold a copy of the Ponytail rules. Apply them once, at the level named in the PONYTAIL MODE line.'
const REPLACEMENT = 'This replaces what earlier messages said about Ponytail.'
const WITHDRAWAL = 'PONYTAIL MODE OFF. The Ponytail rules in earlier messages no longer apply.'
const MOVED = 'The Ponytail rules in the system text replace those in earlier messages.'

function rulesOf({ level, rules, opening }: View): string {
  return opening ? '' : (rules?.payloads[level] ?? '')
}

export function mountRules(ponytail: Ponytail): RouteOf {
  const { ctx, options } = ponytail
  const views = new WeakMap<Agent, View>()
  ponytail.onStep((agent, view) => views.set(agent, view))

  const hasSection = options.placement === 'section' && hostHas(ctx, 'promptText') && addSection(ponytail)

  // The host does not say which presets drop sections, so look at an assembly.
  const routeOf: RouteOf = async (agent) => {
    if (!hasSection) return 'message'
    const prompt = await assemblePrompt(ctx, agent)
    const section = prompt.sections.find(({ name }) => name === options.contextName)
    if (!section) return 'message'
    return resolveVariables(prompt, section.text).includes(HEADING) ? 'section' : 'hidden'
  }

  // A session's preset is fixed once it has taken a step, and so is its route.
  const routes = new WeakMap<Agent, Route>()
  ctx.on('agent/pre-step', async ({ agent }, next) => {
    const view = views.get(agent)
    if (view && rulesOf(view) && !routes.has(agent)) {
      await routeOf(agent).then(
        (route) => routes.set(agent, route),
        (error: unknown) => logWarning(ctx, causeOf(error)),
      )
    }
    return next()
  })

  openNotes(ctx, PLUGIN, ({ agent, told }) => {
    const view = views.get(agent)
    if (!view) return []
    const rules = rulesOf(view)
    const notes = rulesNotes(rules, routes.get(agent), told, agent.session.seq)
    // A note of its own, so that moving to a folder with a duplicate does not repeat the rules.
    if (rules && view.duplicates.length > 0 && options.warnOnDuplicateInstructions && !told.has(DUPLICATE_TOPIC)) {
      notes.push({ text: DUPLICATE_WARNING, summary: DUPLICATE_WARNING, topics: [DUPLICATE_TOPIC] })
    }
    return notes
  })
  return routeOf
}

/** Fails when another plugin has taken the section's name. */
function addSection(ponytail: Ponytail): boolean {
  const { ctx, options } = ponytail
  const added = contain(ctx, () => {
    // The host never scans a variable's value for `{{ }}`.
    ctx.systemPrompt.variable(
      VARIABLE,
      ({ agent }) => contain(ctx, () => agent && rulesOf(ponytail.viewOf(agent, 'some'))) ?? '',
    )
    return ctx.systemPrompt.section({ name: options.contextName, order: options.contextOrder, text: `{{${VARIABLE}}}` })
  })
  return added !== undefined
}

/** The note that brings the model's history up to date, if it needs one. */
function rulesNotes(rules: string, route: Route | undefined, told: ReadonlySet<string>, seq: number): Note[] {
  const latest = [...told].findLast((topic) => topic !== DUPLICATE_TOPIC)
  const givesRules = rules !== '' && route === 'message'
  if (!givesRules && latest === undefined) return []
  const retraction = rules !== '' && route === 'section' ? MOVED : WITHDRAWAL
  const text = givesRules ? rules : retraction
  const digest = createHash('sha256').update(text).digest('base64url')
  if (latest?.startsWith(digest)) return []
  return [
    {
      text: givesRules && latest ? `${REPLACEMENT}\n\n${text}` : text,
      summary: text.split('\n', 1).join(''),
      // `seq` keeps topics apart, so that the latest is still last after a return to an earlier level.
      topics: [`${digest} ${seq}`],
    },
  ]
}
