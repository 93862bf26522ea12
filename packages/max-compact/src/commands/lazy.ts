// `/mc lazy`: which tools are resident, and how a deferred one is reached.
import {
  type Agent,
  type Block,
  didYouMean,
  muted,
  type Report,
  type Text,
  type ToolSchema,
  UserError,
  warning,
} from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import { preference } from '../plan/tools.ts'
import type { Settings } from '../settings.ts'
import { isGateway, matching, patternsIn } from '../tool-names.ts'
import { change, type Commands, type Plugin } from './change.ts'
import { sumTokens, tokensOf } from './size.ts'

type Lazy = Settings['lazy']
type Verb = 'keep' | 'hide' | 'default'

const MODES = {
  auto: { summary: messages.helpModeAuto, title: messages.modeAuto },
  stable: { summary: messages.helpModeStable, title: messages.modeStable },
  native: { summary: messages.helpModeNative, title: messages.modeNative },
}

const VERBS = {
  keep: { summary: messages.helpKeep, title: messages.kept },
  hide: { summary: messages.helpHide, title: messages.hidden },
  default: { summary: messages.helpDefault, title: messages.backToDefault },
}

export function lazyCommands(plugin: Plugin): Commands {
  return [
    {
      path: 'lazy on',
      summary: messages.helpLazyOn,
      run: (_, { agent }) =>
        change(plugin, agent, {
          title: messages.lazyOn,
          save(draft) {
            draft.lazy.enabled = true
            draft.suspended = false
          },
        }),
    },
    {
      path: 'lazy off',
      summary: messages.helpLazyOff,
      run: (_, { agent }) =>
        change(plugin, agent, { title: messages.lazyOff, save: (draft) => void (draft.lazy.enabled = false) }),
    },
    ...(['auto', 'stable', 'native'] as const).map<Commands[number]>((mode) => ({
      path: `lazy mode ${mode}`,
      summary: MODES[mode].summary,
      run: (_, { agent }) =>
        change(plugin, agent, { title: MODES[mode].title, save: (draft) => void (draft.lazy.mode = mode) }),
    })),
    { path: 'lazy list', aliases: ['lazy'], summary: messages.helpList, run: (_, { agent }) => list(plugin, agent) },
    ...(['keep', 'hide', 'default'] as const).map<Commands[number]>((verb) => ({
      path: `lazy ${verb}`,
      args: '<tool or glob…>',
      summary: VERBS[verb].summary,
      run: ({ words }, { agent }) => choose(plugin, agent, verb, patternsIn(words)),
    })),
    {
      path: 'lazy release',
      args: '<tool or glob…>',
      summary: messages.helpRelease,
      run: ({ words }, { agent }) => release(plugin, agent, words),
    },
    { path: 'lazy reset', summary: messages.helpReset, run: (_, { agent }) => release(plugin, agent) },
  ]
}

async function list({ requests, settings }: Plugin, agent: Agent): Promise<Report> {
  const request = await requests.assemble(agent)
  const { deferred, seen } = requests.planOf(agent)
  const resident = request.tools.filter(({ name }) => !deferred.has(name))
  const { activated = [], waiting = [] } = Object.groupBy(deferred.values(), ({ name }) =>
    seen.activated.includes(name) ? 'activated' : 'waiting',
  )
  const preferred = preference(settings.chosen().lazy)
  const rows = (state: Text, tools: ToolSchema[]) =>
    tools.map((tool) => [tool.name, state, preferred(tool.name) ?? '', tokensOf(tool)])
  const total = (tools: ToolSchema[]) => messages.toolsAndTokens(tools.length, sumTokens(tools))
  return {
    title: messages.toolList(total(resident), total(activated), total(waiting)),
    blocks: [
      {
        kind: 'table',
        filterable: true,
        head: [messages.tool, messages.state, messages.yourChoice, messages.tokens],
        rows: [
          ...rows(messages.resident, resident),
          ...rows(messages.activated, activated),
          ...rows(messages.deferred, waiting),
        ],
      },
    ],
  }
}

function choose(plugin: Plugin, agent: Agent, verb: Verb, patterns: string[]): Promise<Report> {
  const fixed = patterns.find(isGateway)
  if (fixed) throw new UserError(messages.alwaysResident(fixed))
  const names = [...plugin.requests.planOf(agent).tools.keys()]
  const { keep, hide } = plugin.settings.chosen().lazy
  const known = verb === 'default' ? [...names, ...keep, ...hide] : names
  const matched = matching(patterns, names)

  /** The tools that are now as the user asked. */
  function settled({ lazy }: Settings): string[] {
    const { deferred, listing = [] } = plugin.requests.planOf(agent)
    const preferred = preference(lazy)
    const isOut = (name: string) => deferred.has(name) && !listing.some((tool) => tool.name === name)
    return matched.filter((name) => (verb === 'default' ? !preferred(name) : isOut(name) === (verb === 'hide')))
  }

  return change(plugin, agent, {
    title: (now) =>
      settled(now).length > 0
        ? VERBS[verb].title(some(settled(now)))
        : messages.savedWithoutEffect(`${verb} ${patterns.join(', ')}`),
    notes(now) {
      const done = new Set(settled(now))
      const pending = matched.filter((name) => !done.has(name))
      return [...patterns.flatMap((pattern) => unmatched(pattern, known)), ...whyPending(plugin, agent, verb, pending)]
    },
    save: (draft, current) => void Object.assign(draft.lazy, revised(current.lazy, verb, patterns)),
  })
}

/** The newest word replaces each earlier one that it covers. */
function revised({ keep, hide }: Lazy, verb: Verb, patterns: string[]): Pick<Lazy, 'keep' | 'hide'> {
  const covered = matching(patterns, [...keep, ...hide]).concat(patterns)
  const next = (old: string[], own: Verb) => [
    ...old.filter((pattern) => !covered.includes(pattern)),
    ...(own === verb ? patterns : []),
  ]
  return { keep: next(keep, 'keep'), hide: next(hide, 'hide') }
}

/** Not an error: the tool may belong to another preset, or to a server that has yet to connect. */
function unmatched(pattern: string, names: string[]): Block[] {
  if (matching([pattern], names).length > 0) return []
  const longer = names.find((name) => name.toLowerCase().includes(pattern.toLowerCase()))
  return [warning(messages.noToolMatches(pattern, longer ? didYouMean(longer, [longer]) : didYouMean(pattern, names)))]
}

function whyPending({ settings, requests }: Plugin, agent: Agent, verb: Verb, names: string[]): Block[] {
  const { lazy, suspended } = settings.chosen()
  if (names.length === 0 || suspended) return []
  const preferred = preference(lazy)
  const overruled = names.filter((name) => (preferred(name) ?? 'default') !== verb)
  if (overruled.length > 0) return [warning(messages.globDecides(some(overruled)))]
  if (!lazy.enabled) return [warning(messages.lazyIsOff)]
  const { notLazy } = requests.planOf(agent)
  return [warning(notLazy ? messages[notLazy] : messages.staysListed(some(names)))]
}

const MAX_NAMED = 10

export function some(names: readonly string[]): string {
  return [...names.slice(0, MAX_NAMED), ...(names.length > MAX_NAMED ? ['…'] : [])].join(', ')
}

/** This only answers. The host logs each command that succeeds, and the session's record reads the release from there. */
async function release({ requests }: Plugin, agent: Agent, patterns?: readonly string[]): Promise<Report> {
  const { deferred, seen } = requests.planOf(agent)
  const activated = seen.activated.filter((name) => deferred.has(name))
  const names = patterns ? matching(patterns, activated) : activated
  if (names.length === 0 && patterns) {
    throw new UserError(messages.noActivatedMatches(patterns.join(' '), didYouMean(patterns.join(' '), activated)))
  }
  if (names.length === 0) return { title: messages.noneActivated }
  const leavesList = seen.lastTools.some(({ name }) => names.includes(name))
  return {
    title: messages.released(some(names)),
    blocks: [muted(leavesList ? messages.releaseMisses : messages.releaseKeepsCache)],
  }
}
