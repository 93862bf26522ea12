// `mc_discover`: reads a query as names, as a family or as words, and writes the answer within a budget of tokens.
import { estimateTokens, rememberFor, rememberRecent, type ToolSchema } from '@dsh-lean/core/internal'
import type { SearchMeta } from '../session.ts'
import { DISCOVER, familyOf, mcpServerOf, shortName } from '../tool-names.ts'
import { hasManual, introduce, isListed, manualOf, namesOf, type Toolbox } from './manuals.ts'

const MAX_QUERY_LENGTH = 2000
const MAX_NAMED = 20
const MAX_MATCHES = 3
const MAX_NEIGHBOURS = 6
/** Estimated tokens. The best match always gets its manual, and the next ones while this lasts. */
const MANUAL_BUDGET = 240
/** Estimated tokens of an answer. Names to choose from get what the manuals leave, and never less than the minimum. */
const ANSWER_BUDGET = 560
const MIN_NAMES_BUDGET = 110
/** Further down the list, a name must speak for itself. */
const DESCRIBED = 3
const GIST_LENGTH = 60

interface Found {
  /** The tools that clearly fit, best first. */
  matches: ToolSchema[]
  /** Names to choose from, likeliest first. */
  others: ToolSchema[]
  /** What to say first, when nothing clearly fits. */
  doubt?: string
}

/** Each agent has a catalog of its own, but most hold the same tools and so share one index. */
const rankerOfJson = rememberRecent(4, async (json: string) =>
  (await import('./search/ranker.ts')).createRanker(JSON.parse(json) as ToolSchema[]),
)
const rankerOf = rememberFor((tools: Toolbox['tools']) => rankerOfJson(JSON.stringify([...tools.values()])))

/** Deferred tools by MCP server. Other tools are named in the index already. */
const serverTools = rememberFor((deferred: Toolbox['deferred']) =>
  Map.groupBy(
    deferred.values().filter(({ name }) => mcpServerOf(name)),
    ({ name }) => familyOf(name),
  ),
)

export async function discover(toolbox: Toolbox, query: string): Promise<{ text: string; meta: SearchMeta }> {
  if (query.length > MAX_QUERY_LENGTH)
    throw new Error(`the query is over ${MAX_QUERY_LENGTH} characters; use a few words`)
  const { deferred, seen } = toolbox
  const byName = findByName(toolbox, query)
  const { matches, others, doubt } = byName ?? (await findByWords(toolbox, query))

  // A resident tool that is asked for by name gets the text that the diet cut.
  const listed = matches.filter(({ name }) => (deferred.has(name) ? isListed(seen, name) : !byName))
  const known = matches.filter((tool) => !listed.includes(tool) && hasManual(seen, tool))
  const fresh = matches.filter((tool) => !listed.includes(tool) && !known.includes(tool))
  const told = introduce(toolbox, fresh)
  const groups = [
    { tools: listed, lines: [`Already in your tool list: ${namesOf(listed)}`] },
    { tools: known, lines: [`Schema given earlier in this conversation: ${namesOf(known)}`] },
    { tools: fresh, lines: told.lines },
  ]
  // The best match leads, whichever group it is in.
  const leading = new Set(matches.flatMap((tool) => groups.filter(({ tools }) => tools.includes(tool))))
  const room = ANSWER_BUDGET - estimateTokens(matches.map(manualOf).join())
  const lines = [
    ...(doubt === undefined ? [] : [doubt]),
    ...[...leading].flatMap((group) => group.lines),
    ...writeNames(others, Math.max(MIN_NAMES_BUDGET, room)),
  ]
  const found = [...known, ...fresh].map(({ name }) => name).filter((name) => deferred.has(name))
  return { text: lines.join('\n'), meta: { version: 1, found, topics: told.topics } }
}

/** Exact names, the names that a server itself uses, a family such as `github`, or a prefix such as `job_*`. */
function findByName({ tools, deferred }: Toolbox, query: string): Found | undefined {
  const words = query.match(/[^\s,，、;"'`]+/g) ?? []
  const [word] = words
  if (word === undefined) return undefined
  const unlisted = [...deferred.values()]
  const called = (name: string) =>
    tools.get(name) ??
    tools.get(name.toLowerCase()) ??
    unlisted.filter(
      (tool) => tool.name.length > name.length && tool.name.toLowerCase().endsWith(`__${name.toLowerCase()}`),
    )
  // "workflow" alone is a name; among other words it is a word.
  const areNames = words.length === 1 || words.every((name) => tools.has(name))
  const named = [...new Set(words.filter((name) => areNames || name.includes('_')).flatMap(called))]
  const [first] = named
  if (first) {
    const neighbours = unlisted.filter((tool) => familyOf(tool.name) === familyOf(first.name) && !named.includes(tool))
    const others = [...named.slice(MAX_NAMED), ...(neighbours.length <= MAX_NEIGHBOURS ? neighbours : [])]
    return { matches: named.slice(0, MAX_NAMED), others }
  }
  if (words.length > 1) return undefined

  const asked = word.toLowerCase()
  const [family, prefix] = [asked.replace(/^mcp__|[_*-]+$/g, ''), /^(.+)\*$/.exec(asked)?.[1]]
  const hasPrefix = (name: string) => prefix !== undefined && name.toLowerCase().startsWith(prefix)
  const members = unlisted.filter(
    ({ name }) => familyOf(name).toLowerCase() === family || hasPrefix(name) || hasPrefix(shortName(name)),
  )
  if (members.length === 0) return undefined
  const matches = members.length <= MAX_MATCHES ? withinBudget(members) : []
  return { matches, others: members.slice(matches.length) }
}

async function findByWords({ tools, deferred }: Toolbox, query: string): Promise<Found> {
  const { sure, ranked, unknownWords, needsEnglish } = (await rankerOf(tools))(query)
  const matches = withinBudget(sure.slice(0, MAX_MATCHES).flatMap((name) => tools.get(name) ?? []))
  const likely = ranked.flatMap((name) => deferred.get(name) ?? [])

  // The model matches meaning better than we can, so it gets the names of whole families, likeliest first.
  const families = serverTools(deferred)
  const likelyFamilies = new Set(likely.map(({ name }) => familyOf(name)))
  const bySize = [...families].sort(([, a], [, b]) => a.length - b.length).map(([family]) => family)
  const rest = [...likelyFamilies, ...(matches.length > 0 ? [] : bySize)].flatMap(
    (family) => families.get(family) ?? [],
  )
  const others = [...new Set([...likely, ...rest])].filter((tool) => !matches.includes(tool))
  if (matches.length > 0) return { matches, others }
  const doubt = [
    'No tool clearly fits.',
    unknownWords.length > 0 && `None mentions: ${unknownWords.slice(0, 5).join(', ')}.`,
    needsEnglish && 'The tools are described in English, so search in English.',
  ]
  return { matches, others, doubt: doubt.filter(Boolean).join(' ') }
}

function withinBudget(tools: ToolSchema[]): ToolSchema[] {
  let room = MANUAL_BUDGET
  return tools.filter((tool, place) => (room -= estimateTokens(manualOf(tool))) >= 0 || place === 0)
}

/** The first few with the start of their descriptions, then names alone. A server's prefix is written once. */
function writeNames(tools: ToolSchema[], budget: number): string[] {
  if (tools.length === 0) return []
  const described = tools.slice(0, DESCRIBED).map(({ name, description }) => `${name}: ${gistOf(description)}`)
  let room = budget - estimateTokens(described.join('\n'))
  const names = []
  const servers = new Set<string | undefined>()
  for (const { name } of tools.slice(DESCRIBED)) {
    const server = mcpServerOf(name)
    room -= estimateTokens(`${servers.has(server) ? shortName(name) : `Prefix ${name}:`},`)
    servers.add(server)
    if (room < 0) break
    names.push(name)
  }
  const groups = [...Map.groupBy(names, mcpServerOf)].map(([server, members]) =>
    server === undefined ? members.join(' ') : `Prefix mcp__${server}__: ${members.map(shortName).join(' ')}`,
  )
  const more = room < 0 ? ['Other words may find more.'] : []
  return [`Others (${DISCOVER} a name for its schema):`, ...described, ...groups, ...more]
}

function gistOf(description: string): string {
  const [sentence = ''] = description
    .trim()
    .slice(0, 200)
    .split(/\.\s|[。\n]/)
  // A Chinese character takes about three times the tokens of a letter.
  const length = /\p{sc=Han}/u.test(sentence) ? GIST_LENGTH / 3 : GIST_LENGTH
  return sentence.length > length
    ? `${sentence
        .slice(0, length)
        .replace(/\s\w*$/, '')
        .toWellFormed()}…`
    : sentence
}
