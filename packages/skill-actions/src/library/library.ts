import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import {
  type Agent,
  ancestry,
  type Context,
  realPath,
  rememberRecent,
  topSessionOf,
  workingDirectoryOf,
  workspaceOf,
} from '@dsh-lean/core/internal'
import type { Config } from '../config.ts'
import type { Skill } from '../format/skill.ts'
import type { History } from '../history.ts'
import { watchSkillsFolder } from './folder.ts'
import { homeOf, openSettings, type Settings } from './settings.ts'
import type { SessionFacts } from './status.ts'
import { currentDigest, openTrust, type TrustStore } from './trust.ts'
import { buildView, type Sources, type View } from './view.ts'

export interface Library {
  home: string
  trust: TrustStore
  settings: () => Settings
  /** Looks at the disk. Returns the same view until something has changed. */
  fresh(agent: Agent): View
  /** For a new message: as `fresh`, but a large library that was looked at a moment ago is not looked at again. */
  recent(agent: Agent): View
  /** For a step: the agent's latest view, with no look at the disk unless the session has moved. */
  current(agent: Agent): View
  /** For a folder that has no running agent. */
  inFolder(directory: string): View
  onChange: Set<() => void>
}

export const PROJECT_FOLDER = '.ponytail'

/** 250 ms for a thousand skills, and nothing to speak of for a few. */
const REST_MS_PER_SKILL = 0.25
const MAX_WATCHED_PROJECTS = 64

interface KeptView {
  view: View
  /** What the view was built from. */
  basis: unknown[]
  cwd: string
  choices: unknown
  goodUntil: number
}

export function openLibrary(ctx: Context, config: Config, history: History): Library {
  const home = homeOf(config)
  const settings = openSettings(config, process.env)
  const trust = openTrust(ctx)
  const readUserSkills = watchSkillsFolder(join(home, 'skills'))
  const watchProject = rememberRecent(MAX_WATCHED_PROJECTS, watchSkillsFolder)
  const views = new WeakMap<Agent, KeptView>()
  const onChange = new Set<() => void>()

  function sourcesFor(directories: string[]): Sources {
    const homes = [home, join(homedir(), PROJECT_FOLDER)].map(realPath)
    const projects = [...new Set(directories.flatMap(ancestry))]
      .map((folder) => join(folder, PROJECT_FOLDER))
      .filter((folder) => existsSync(folder) && !homes.includes(realPath(folder)))
      .map((folder) => watchProject(join(folder, 'skills'))())
    const skills = projects.flatMap((project) => project.skills)
    const hasPonytail = ctx.get('leanPonytail') !== undefined
    return { projects, user: readUserSkills(), settings: settings(), trust: trustOfEach(skills), hasPonytail }
  }

  function trustOfEach(skills: Skill[]): Sources['trust'] {
    const states = new Map(skills.map((skill) => [skill, trust.of(skill)]))
    const isTrusted = (skill: Skill) => ['trusted', 'unconfined'].includes(states.get(skill) ?? '')
    const trusted = new Map(skills.filter(isTrusted).map((skill) => [skill.alias, trust.trustedDigest(skill)]))
    const isCopy = (skill: Skill) =>
      !isTrusted(skill) && trusted.has(skill.alias) && trusted.get(skill.alias) === currentDigest(skill)
    return new Map([...states].map(([skill, state]) => [skill, isCopy(skill) ? 'copy' : state]))
  }

  function fresh(agent: Agent): View {
    const [cwd, choices] = [workingDirectoryOf(ctx, agent), history.choices(agent)]
    const session: SessionFacts = { directory: realPath(cwd), id: topSessionOf(ctx, agent).id, choices }
    // The workspace's skills go along when the model moves to another folder.
    const sources = sourcesFor([session.directory, realPath(workspaceOf(agent))])
    const basis = [
      cwd,
      choices,
      sources.settings,
      sources.hasPonytail,
      sources.user,
      ...sources.projects,
      [...sources.trust.values()].join(),
    ]
    const kept = views.get(agent)
    const isSame = kept?.basis.length === basis.length && basis.every((part, index) => part === kept.basis[index])
    const view = isSame ? kept.view : buildView(sources, session)
    const goodUntil = performance.now() + view.entries.length * REST_MS_PER_SKILL
    views.set(agent, { view, basis, cwd, choices, goodUntil })
    if (!isSame && (kept || view.entries.length > 0)) for (const listener of onChange) listener()
    return view
  }

  function current(agent: Agent): View {
    const kept = views.get(agent)
    return kept?.cwd === workingDirectoryOf(ctx, agent) ? kept.view : fresh(agent)
  }

  return {
    home,
    trust,
    settings,
    fresh,
    current,
    recent(agent) {
      const kept = views.get(agent)
      const isGood = kept && performance.now() < kept.goodUntil && kept.choices === history.choices(agent)
      return isGood ? current(agent) : fresh(agent)
    },
    inFolder(folder) {
      const directory = realPath(folder)
      return buildView(sourcesFor([directory]), { directory, choices: [] })
    },
    onChange,
  }
}
