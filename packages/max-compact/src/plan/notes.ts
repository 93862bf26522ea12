// What the frozen prefix cannot say goes at the end of the history, where it costs no cache hit.
import { type Note, textOf, type UserMessage } from '@dsh-lean/core/internal'
import { hasManual, introduce, namesOf, type Toolbox, unreadGuidance } from '../gateway/manuals.ts'
import { fittingEntries, writeIndex } from '../gateway/schemas.ts'
import { CALL, DISCOVER } from '../tool-names.ts'
import type { ToolPlan } from './tools.ts'

const MAX_CITED = 3
const TOOL_NAME = /\b[a-z]+_\w+/g
const FORBIDDEN_TOOL = /(?<=\b(?:do not|don't|never) (?:use|call|run) \W?)\w+/gi
/** A goal round asks for these by what they do, and not by name. */
const GOAL_TOOLS = ['get_goal', 'update_goal']

/** What enters with a step. */
export interface Step {
  messages: readonly Pick<UserMessage, 'source' | 'content'>[]
  policy: string
  isSubagent: boolean
}

export function planNotes(plan: ToolPlan & Toolbox, step: Step): Note[] {
  if (plan.deferred.size === 0) return []
  return [...lateFamilies(plan), ...instructions(plan, step)]
}

function lateFamilies({ listing, entries, seen }: ToolPlan): Note[] {
  const index = new Set(listing?.find(({ name }) => name === DISCOVER)?.description.split(/\s/))
  const late = fittingEntries(entries).filter((entry) => !index.has(entry) && !seen.canRead(entry))
  if (late.length === 0) return []
  const text = `More tools are now available through ${DISCOVER} and ${CALL}: ${writeIndex(late)}`
  return [{ text, summary: `New tools: ${writeIndex(late)}`, topics: late }]
}

/** Manuals for the tools that the host tells the model to call, and guidance for those that it called with no search. */
function instructions(plan: ToolPlan & Toolbox, step: Step): Note[] {
  const { deferred, listing = [], seen } = plan
  const cited = citedNames(step)
    .flatMap((name) => deferred.get(name) ?? [])
    .filter((tool) => !listing.some(({ name }) => name === tool.name))
    .slice(0, MAX_CITED)
    .filter((tool) => !hasManual(seen, tool))
  // This step's tool list is already settled, so a cited tool comes as a manual on every model.
  const manuals = introduce({ ...plan, addsTools: false }, cited)
  const guidance = unreadGuidance(plan, seen.activated)
  const lines = [...new Set([...manuals.lines, ...guidance.lines])]
  if (lines.length === 0) return []
  const lead = cited.length > 0 ? 'Your instructions may call for these tools.' : 'About the tools that you have used:'
  const summary = cited.length > 0 ? `Schemas: ${namesOf(cited)}` : 'Guidance for tools in use'
  return [
    { text: `${lead} ${lines.join('\n')}`, summary, topics: [...new Set([...manuals.topics, ...guidance.topics])] },
  ]
}

function citedNames({ messages, policy, isSubagent }: Step): string[] {
  // Users, project instructions and skill catalogs mention tools in passing. A subagent's task says how to report.
  const fromHost = messages.filter(({ source }) => {
    const { kind, form }: { kind: string; form?: string } = source
    return (kind !== 'user' || isSubagent) && form !== 'instructions' && form !== 'catalog'
  })
  const text = [policy, ...fromHost.map(({ content }) => textOf(content))].join('\n')
  const implied = fromHost.some(({ source }) => (source.kind as string) === 'goal') ? GOAL_TOOLS : []
  return [...new Set([...implied, ...(text.match(TOOL_NAME) ?? [])]).difference(new Set(text.match(FORBIDDEN_TOOL)))]
}
