import { basename, join } from 'node:path'
import { didYouMean, t, UserError } from '@dsh-lean/core/internal'
import { aliasOf } from '../format/names.ts'
import type { Skill } from '../format/skill.ts'
import type { Settings } from './settings.ts'
import type { Shelf } from './shelf.ts'
import { type Seat, type Standing, standingOf } from './standing.ts'
import type { Trust } from './trust.ts'

export interface Entry extends Standing {
  skill: Skill
  origin: 'project' | 'user'
}

/** The skills as one session sees them. */
export interface View {
  workspace: string
  /** The nearest project's first, the user's last. */
  entries: Entry[]
  /** By alias. */
  usable: ReadonlyMap<string, Entry>
  broken: Shelf['broken']
  /** Faults in settings, and names that collide. */
  problems: string[]
}

export interface Sources {
  projects: Shelf[]
  user: Shelf
  settings: Settings
  trust: ReadonlyMap<Skill, Trust>
}

export function buildView({ projects, user, settings, trust }: Sources, seat: Seat): View {
  const owners = new Map<string, { skill: Skill; shelf: Shelf }>()
  const problems = [...settings.problems]

  function judge(skill: Skill, shelf: Shelf): Standing {
    const command = `/skills trust ${skill.name}`
    if (trust.get(skill) === 'none') return { state: 'waiting', cause: t(`needs ${command}`, `需要 ${command}`) }
    if (trust.get(skill) === 'changed') {
      return { state: 'waiting', cause: t(`its files changed; needs ${command}`, `文件已更改；需要 ${command}`) }
    }
    const owner = owners.get(skill.alias)
    if (!owner) {
      owners.set(skill.alias, { skill, shelf })
      return standingOf(skill, settings, seat, shelf === user ? undefined : join(shelf.path, '../..'))
    }
    const { name, folder } = owner.skill
    if (owner.shelf === shelf || name !== skill.name) {
      problems.push(`${skill.place(['name'])}: "${skill.name}" collides with "${name}" in ${folder}, which wins`)
    }
    return { state: 'shadowed', cause: t(`${folder} wins`, `${folder} 优先`) }
  }

  const shelves = [...projects, user]
  const entries = shelves.flatMap((shelf) =>
    shelf.skills.map((skill): Entry => ({
      skill,
      origin: shelf === user ? 'user' : 'project',
      ...judge(skill, shelf),
    })),
  )
  const usable = entries.filter(({ state }) => state === 'auto' || state === 'manual')
  return {
    workspace: seat.workspace,
    entries,
    usable: new Map(usable.map((entry) => [entry.skill.alias, entry])),
    broken: shelves.flatMap(({ broken }) => broken),
    problems,
  }
}

/** Every skill of this name, in either spelling, nearest first. Throws if there is none. */
export function entriesNamed(view: View, name: string): [Entry, ...Entry[]] {
  const [first, ...rest] = view.entries.filter(({ skill }) => skill.alias === aliasOf(name))
  if (first) return [first, ...rest]
  const broken = view.broken.find(({ folder }) => aliasOf(basename(folder)) === aliasOf(name))
  if (broken) throw new UserError(t(`"${name}" is broken: `, `“${name}”有错误：`), broken.problem)
  const names = view.entries.map(({ skill }) => skill.name)
  throw new UserError(t(`There is no skill "${name}".`, `没有名为“${name}”的技能。`), didYouMean(name, names))
}

/** The skill that owns this name, whether or not it is switched on. One that waits for trust owns none. */
export function trustedEntry(view: View, name: string): Entry {
  const named = entriesNamed(view, name)
  const entry = named.find(({ state }) => state !== 'waiting')
  if (!entry) throw unusable(named[0])
  return entry
}

export function unusable({ skill, state, cause }: Entry): UserError {
  return new UserError(t(`${skill.name} is ${state}: `, `${skill.name} 不可用：`), cause)
}
