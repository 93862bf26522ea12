import { basename, join } from 'node:path'
import { didYouMean, type Text, UserError } from '@dsh-lean/core/internal'
import { aliasOf, selects } from '../format/names.ts'
import type { Skill } from '../format/skill.ts'
import { messages } from '../locales/index.ts'
import type { SkillsFolder } from './folder.ts'
import type { Settings } from './settings.ts'
import { type SessionFacts, type Status, statusOf } from './status.ts'
import type { Trust } from './trust.ts'

export interface Entry extends Status {
  skill: Skill
  origin: 'project' | 'user'
}

/** The skills as one session sees them. */
export interface View {
  /** The session's working directory, with links followed. */
  directory: string
  /** The nearest project's first, the user's last. */
  entries: Entry[]
  /** By alias. */
  usable: ReadonlyMap<string, Entry>
  broken: SkillsFolder['broken']
  /** Faults in settings, and names that collide. */
  problems: Text[]
}

export interface Sources {
  projects: SkillsFolder[]
  user: SkillsFolder
  settings: Settings
  /** Of each project skill. A `copy` has the very files of a trusted one, as in a second worktree. */
  trust: ReadonlyMap<Skill, Trust | 'copy'>
  hasPonytail: boolean
}

export function buildView({ projects, user, settings, trust, hasPonytail }: Sources, session: SessionFacts): View {
  const owners = new Map<string, { skill: Skill; source: SkillsFolder }>()
  const problems = [...settings.problems]

  function judge(skill: Skill, source: SkillsFolder): Status {
    if (trust.get(skill) === 'none') return { state: 'waiting', cause: messages.needsTrust(skill.name) }
    if (trust.get(skill) === 'changed') return { state: 'waiting', cause: messages.needsTrustAgain(skill.name) }
    const owner = owners.get(skill.alias)
    if (!owner) {
      owners.set(skill.alias, { skill, source })
      return statusOf(skill, settings, session, source === user ? undefined : join(source.path, '../..'))
    }
    const { name, folder } = owner.skill
    if (owner.source === source || name !== skill.name) {
      problems.push(messages.namesCollide(skill.place(['name']), skill.name, name, folder))
    }
    return { state: 'shadowed', cause: messages.wins(folder) }
  }

  const sources = [...projects, user]
  const entries = sources.flatMap((source) =>
    source.skills
      .filter((skill) => trust.get(skill) !== 'copy' && !(hasPonytail && isPonytails(skill)))
      .map((skill): Entry => ({ skill, origin: source === user ? 'user' : 'project', ...judge(skill, source) })),
  )
  const usable = entries.filter(({ state }) => state === 'auto' || state === 'manual')
  return {
    directory: session.directory,
    entries,
    usable: new Map(usable.map((entry) => [entry.skill.alias, entry])),
    broken: sources.flatMap(({ broken }) => broken),
    problems,
  }
}

/** `/ponytail init --vendor` writes these, and ponytail-rules lists them or not as its level says. */
function isPonytails({ alias, hasManifest }: Skill): boolean {
  return !hasManifest && selects('ponytail', alias)
}

export function skillsIn(view: View, state: Entry['state']): Skill[] {
  return view.entries.filter((entry) => entry.state === state).map(({ skill }) => skill)
}

/** The folders that were meant to be a skill of this name, and do not load. */
export function brokenNamed(view: View, name: string): View['broken'] {
  return view.broken.filter(({ path }) => aliasOf(basename(path)) === aliasOf(name))
}

/** Every skill of this name, in either spelling, nearest first. Throws if there is none. */
export function entriesNamed(view: View, name: string): [Entry, ...Entry[]] {
  const [first, ...rest] = view.entries.filter(({ skill }) => skill.alias === aliasOf(name))
  if (first) return [first, ...rest]
  const [broken] = brokenNamed(view, name)
  if (broken) throw new UserError(messages.isBroken(name, broken.problem))
  const names = view.entries.map(({ skill }) => skill.name)
  throw new UserError(messages.noSuchSkill(name, didYouMean(name, names)))
}

/** The skill that owns this name, whether or not it is switched on. One that waits for trust owns none. */
export function trustedEntry(view: View, name: string): Entry {
  const named = entriesNamed(view, name)
  const entry = named.find(({ state }) => state !== 'waiting')
  if (!entry) throw unusable(named[0])
  return entry
}

export function unusable({ skill, state, cause }: Entry): UserError {
  return new UserError(messages.unusable(skill.name, messages[state], cause))
}
