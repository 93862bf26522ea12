import { type Agent, type Context, type Note, type NoteTurn, openNotes, textOf } from '@dsh-lean/core/internal'
import { PLUGIN } from '../config.ts'
import type { Surfaces } from '../surface/mount.ts'
import type { Surface } from '../surface/plan.ts'
import { hasManual } from './activity.ts'
import { readIndex, writeIndex } from './families.ts'
import { CALL, DISCOVER } from './gateway-schemas.ts'
import type { Manuals } from './guidance.ts'

const MAX_CITED = 3
const PROHIBITION = /\b(do not|don't|never) (use|call|run) \S+/gi
const GOAL_TOOLS = ['get_goal', 'update_goal']
const isGoalRound = ({ source }: { source: { kind: string } }) => source.kind === 'goal'

/** Tells the model in history, where it costs no cache hit, what the frozen prefix cannot. */
export function mountAnnouncements(
  ctx: Context,
  surfaces: Surfaces,
  manuals: Manuals,
  policyOf: (agent: Agent) => string,
): void {
  // An index that was cut at its bound does not say what else existed, so that is remembered here.
  const firstSeen = new WeakMap<Agent, Set<string>>()

  function lateFamilies({ agent, told }: NoteTurn, { families }: Surface, index: string): Note[] {
    const { entries, isComplete } = readIndex(index)
    if (!isComplete && !firstSeen.has(agent)) firstSeen.set(agent, new Set(families))
    const known = firstSeen.get(agent) ?? new Set(entries)
    const late = families.filter((family) => !known.has(family) && !told.has(family))
    if (late.length === 0) return []
    const text = `More tools are now available through ${DISCOVER} and ${CALL}: ${writeIndex(late)}`
    return [{ text, summary: `New tools: ${writeIndex(late)}`, topics: late }]
  }

  /** Plan mode and a job's notice tell the model to use a tool by its name; a goal round, by what it does. */
  function citedTools({ agent, entering, told }: NoteTurn, surface: Surface): Note[] {
    const fromHost = entering.filter(({ source }) => !isUsersText(source))
    const text = [policyOf(agent), ...fromHost.map(({ content }) => textOf(content))].join('\n')
    const implied = fromHost.some(isGoalRound) ? GOAL_TOOLS : []
    const cited = [...new Set([...implied, ...(text.replace(PROHIBITION, '').match(/\b[a-z]+_\w+/g) ?? [])])]
      .filter((name) => !surface.isListed(name))
      .flatMap((name) => surface.deferred.get(name) ?? [])
      .slice(0, MAX_CITED)
      .filter((tool) => !told.has(`manual ${tool.name}`) && !hasManual(agent, tool))
    if (cited.length === 0) return []
    const lines = new Set(cited.flatMap((tool) => manuals(agent, tool).split('\n')))
    const names = cited.map(({ name }) => name)
    return [
      {
        text: [`Where your instructions call for one of these tools, run it with ${CALL}:`, ...lines].join('\n'),
        summary: `Schemas: ${names.join(', ')}`,
        topics: names.map((name) => `manual ${name}`),
      },
    ]
  }

  openNotes(
    ctx,
    PLUGIN,
    (turn) => {
      if (!surfaces.isOn()) return []
      const surface = surfaces.of(turn.agent)
      if (surface.index === undefined) return []
      return [...lateFamilies(turn, surface, surface.index), ...citedTools(turn, surface)]
    },
    'late',
  )
}

/** Messages, project instructions and skill catalogs mention tools in passing, and would pay for them in every session. */
function isUsersText({ kind, form }: { kind: string; form?: string }): boolean {
  return kind === 'user' || form === 'instructions' || form === 'catalog'
}
