import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { type Agent, ancestry, type Context, realPath, topSessionOf, workingDirectoryOf } from '@dsh-lean/core/internal'
import type { Config } from '../config.ts'
import type { History } from '../history.ts'
import { homeOf, openSettings, type Settings } from './settings.ts'
import { openShelf, type Shelf } from './shelf.ts'
import type { Seat } from './standing.ts'
import { openTrust, type TrustStore } from './trust.ts'
import { buildView, type Sources, type View } from './view.ts'

export interface Library {
  home: string
  trust: TrustStore
  settings: () => Settings
  /** Looks at the disk. Returns the same view until something has changed. */
  fresh(agent: Agent): View
  /** For a new message: as `fresh`, but a large library that was looked at a moment ago is not looked at again. */
  recent(agent: Agent): View
  /** For a step: the agent's latest view, with no look at the disk. */
  current(agent: Agent): View
  /** For a folder that has no running agent. */
  inFolder(workspace: string): View
  onChange: Set<() => void>
}

/** 250 ms for a thousand skills, and nothing to speak of for a few. */
const REST_MS_PER_SKILL = 0.25
const MAX_SHELVES = 64

export function openLibrary(ctx: Context, config: Config, history: History): Library {
  const home = homeOf(config)
  const settings = openSettings(config, process.env)
  const trust = openTrust(ctx)
  const userShelf = openShelf(join(home, 'skills'))
  const projectShelves = new Map<string, () => Shelf>()
  const views = new WeakMap<Agent, { view: View; basis: unknown[]; choices: unknown; goodUntil: number }>()
  const onChange = new Set<() => void>()

  function projectShelf(path: string): Shelf {
    const read = projectShelves.get(path) ?? openShelf(path)
    projectShelves.delete(path)
    projectShelves.set(path, read)
    for (const stale of [...projectShelves.keys()].slice(0, -MAX_SHELVES)) projectShelves.delete(stale)
    return read()
  }

  function sourcesFor(workspace: string): Sources {
    const homes = [home, join(homedir(), '.ponytail')].map(realPath)
    const projects = ancestry(workspace)
      .map((folder) => join(folder, '.ponytail'))
      .filter((folder) => existsSync(folder) && !homes.includes(realPath(folder)))
      .map((folder) => projectShelf(join(folder, 'skills')))
    const trusts = projects.flatMap(({ skills }) => skills).map((skill) => [skill, trust.of(skill)] as const)
    return { projects, user: userShelf(), settings: settings(), trust: new Map(trusts) }
  }

  function fresh(agent: Agent): View {
    const seat: Seat = {
      workspace: realPath(workingDirectoryOf(ctx, agent)),
      sessionId: topSessionOf(ctx, agent).id,
      choices: history.choices(agent),
    }
    const sources = sourcesFor(seat.workspace)
    const basis = [
      seat.workspace,
      seat.choices,
      sources.settings,
      sources.user,
      ...sources.projects,
      [...sources.trust.values()].join(),
    ]
    const known = views.get(agent)
    const same = known?.basis.length === basis.length && basis.every((part, index) => part === known.basis[index])
    const view = same ? known.view : buildView(sources, seat)
    const goodUntil = performance.now() + view.entries.length * REST_MS_PER_SKILL
    views.set(agent, { view, basis, choices: seat.choices, goodUntil })
    if (!same && (known || view.entries.length > 0)) for (const listener of onChange) listener()
    return view
  }

  return {
    home,
    trust,
    settings,
    fresh,
    recent(agent) {
      const known = views.get(agent)
      const isGood = known && performance.now() < known.goodUntil && known.choices === history.choices(agent)
      return isGood ? known.view : fresh(agent)
    },
    current(agent) {
      const view = views.get(agent)?.view
      return view?.workspace === realPath(workingDirectoryOf(ctx, agent)) ? view : fresh(agent)
    },
    inFolder(folder) {
      const workspace = realPath(folder)
      return buildView(sourcesFor(workspace), { workspace, choices: [] })
    },
    onChange,
  }
}
