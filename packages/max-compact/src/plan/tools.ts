// Which tools a request lists, and in what words.
import {
  type Catalog,
  estimateTokens,
  isToolLoader,
  rememberFor,
  rememberLast,
  type ToolSchema,
} from '@dsh-lean/core/internal'
import { asListed, hasManual, isListed, type Toolbox } from '../gateway/manuals.ts'
import { CALL_SCHEMA, discoverSchema, indexEntries } from '../gateway/schemas.ts'
import type { Seen } from '../session.ts'
import type { Settings } from '../settings.ts'
import { CALL, DISCOVER, isGateway, isGlob, matcher } from '../tool-names.ts'
import { knownAs, shorten } from './diet.ts'

/** What the host says of the request. */
export interface HostFacts {
  /** The model takes an added tool without a cache miss. */
  takesAddedTools: boolean
  underAutoReview: boolean
  canHideOwnTools: boolean
}

/** Why none of an agent's tools is deferred, though lazy tools are on. */
type NotLazy = 'codeMode' | 'masked' | 'autoReview' | 'tooFewTools'

export interface ToolPlan extends Omit<Toolbox, 'guidanceOf'> {
  /** The tools to list. Absent where the host's own list stands. */
  listing?: ToolSchema[]
  resident: ToolSchema[]
  /** What the index of deferred tools would say today. */
  entries: string[]
  notLazy?: NotLazy
}

const CORE_TOOLS = new Set('bash pwsh read write edit glob grep skill ask_user_question'.split(' '))
/** DeepSeek takes 128 tools in a request. Near that, further tools come as manuals. */
const MAX_LISTED = 128
const MAX_LISTED_BEFORE_ADDING = 100
/** Deferring less than this would cost about as much as it saves. */
const MIN_DEFERRED_TOKENS = 400

/** The user's word on a tool, if any. The most specific pattern wins: a name, then the longest glob, then `keep`. */
export function preference({ keep, hide }: Settings['lazy']): (name: string) => 'keep' | 'hide' | undefined {
  const weight = (pattern: string) => (isGlob(pattern) ? pattern.length : Number.MAX_SAFE_INTEGER)
  const rules = [
    ...keep.map((pattern) => ({ pattern, verdict: 'keep' as const })),
    ...hide.map((pattern) => ({ pattern, verdict: 'hide' as const })),
  ]
    .sort((a, b) => weight(b.pattern) - weight(a.pattern))
    .map(({ pattern, verdict }) => ({ matches: matcher(pattern), verdict }))
  return (name) => rules.find(({ matches }) => matches(name))?.verdict
}

const callableTools = rememberFor(
  ({ inherited, own }: Catalog) => new Map([...inherited, ...own].filter(([name]) => !isGateway(name))),
)

type Split = Pick<ToolPlan, 'resident' | 'deferred' | 'entries' | 'notLazy'>

/** The part of the plan that holds nothing of one session. It is costly with thousands of tools, so it is kept. */
const splitOf = rememberFor((catalog: Catalog) =>
  rememberLast(
    (lazy: Settings['lazy'] | undefined, underAutoReview: boolean, canHideOwn: boolean, hasGateway: boolean): Split => {
      const tools = callableTools(catalog)
      const whole = { resident: [...tools.values()], deferred: new Map(), entries: [] }
      if (tools.has('run_code')) return { ...whole, notLazy: lazy && 'codeMode' }
      if (!lazy) return whole
      // Whoever allows only some tools has chosen this agent's list, and the gateway is not on it.
      if (!catalog.inherited.has(DISCOVER) || !catalog.inherited.has(CALL)) return { ...whole, notLazy: 'masked' }
      if (underAutoReview) return { ...whole, notLazy: 'autoReview' }

      const preferred = preference(lazy)
      const isResident = ({ name }: ToolSchema) =>
        (catalog.own.has(name) && !canHideOwn) ||
        (preferred(name) ? preferred(name) === 'keep' : isResidentByDefault(name, catalog))
      const { resident = [], deferred = [] } = Object.groupBy(tools.values(), (tool) =>
        isResident(tool) ? 'resident' : 'deferred',
      )
      const isSmall = deferred.length < 10 && estimateTokens(JSON.stringify(deferred)) < MIN_DEFERRED_TOKENS
      if (isSmall && !hasGateway && !deferred.some(({ name }) => preferred(name)))
        return { ...whole, notLazy: 'tooFewTools' }
      const byName = new Map(deferred.map((tool) => [tool.name, tool]))
      return { resident, deferred: byName, entries: indexEntries(byName.keys()) }
    },
  ),
)

function isResidentByDefault(name: string, { inherited, own }: Catalog): boolean {
  // An agent's own tools are how it finishes, such as `structured_output`. Delegation is the exception.
  if (own.has(name)) return !name.startsWith('subagent')
  return CORE_TOOLS.has(name) || isToolLoader(name) || (name === 'str_replace_editor' && !inherited.has('edit'))
}

export function planTools(catalog: Catalog, settings: Settings | undefined, seen: Seen, facts: HostFacts): ToolPlan {
  const lazy = settings?.lazy.enabled ? settings.lazy : undefined
  const sentIndex = isListed(seen, CALL) ? seen.lastTools.find(({ name }) => name === DISCOVER) : undefined
  const split = splitOf(catalog)(lazy, facts.underAutoReview, facts.canHideOwnTools, sentIndex !== undefined)
  const { deferred, entries, notLazy } = split
  const tools = callableTools(catalog)
  const canAdd = lazy?.mode === 'native' || (lazy?.mode === 'auto' && facts.takesAddedTools)
  const addsTools = canAdd && seen.lastTools.length < MAX_LISTED_BEFORE_ADDING
  const plan = { ...split, tools, seen, addsTools }
  if (!settings || tools.has('run_code')) return plan

  // Another's mask, such as an anchored opening, is left alone. Where the cache could outlast its lifting, though,
  // the diet applies under it too, so that the words stay the same.
  if (!catalog.inherited.has(DISCOVER) && !facts.takesAddedTools) return plan
  const resident = settings.toolDiet ? split.resident.map(shorten) : split.resident
  const isShortened = resident.some((tool, place) => tool !== split.resident[place])
  // A session that has the gateway keeps it, word for word, or the cached prefix would change.
  const keepsGateway = lazy && sentIndex && notLazy !== 'masked'
  if (deferred.size === 0 && !keepsGateway) {
    const manuals = catalog.inherited.has(DISCOVER) && !lazy ? [discoverSchema()] : []
    return isShortened ? { ...plan, listing: [...resident, ...manuals] } : plan
  }

  // A tool that has joined the list stays in it after a switch to a model that takes no more.
  const joined = seen.activated
    .flatMap((name) => deferred.get(name) ?? [])
    .filter((tool) => (isListed(seen, tool.name) ? lazy?.mode !== 'stable' : addsTools && !hasManual(seen, tool)))
    .slice(0, Math.max(0, MAX_LISTED - resident.length - 2))
  const index = sentIndex ?? discoverSchema(entries, usagesOf(deferred))
  return { ...plan, listing: [...resident, ...joined.map(asListed), index, CALL_SCHEMA] }
}

function usagesOf(deferred: ToolPlan['deferred']): string[] {
  return [...deferred.values()].flatMap((tool) => {
    const usage = knownAs(tool)?.usage
    return usage ? tool.name + usage : []
  })
}

/** Whether the plan takes a tool of the latest request away, or changes its words. No model's cache survives that. */
export function breaksPrefix({ listing, tools, seen }: ToolPlan): boolean {
  const next = listing ? new Map(listing.map((tool) => [tool.name, tool])) : tools
  return seen.lastTools.some(({ name, description }) => {
    const tool = tools.get(name)
    if (!tool) return isGateway(name) && !next.has(name)
    // Another plugin's wording is not ours to judge.
    const isOurs = description === tool.description || description === shorten(tool).description
    return isOurs && next.get(name)?.description !== description
  })
}
