import { homedir } from 'node:os'
import { isWithin, locate, realPath, t, type Text } from '@dsh-lean/core/internal'
import { Mode } from '../config.ts'
import { aliasOf, selects } from '../format/names.ts'
import type { Skill } from '../format/skill.ts'
import type { Choice } from '../history.ts'
import type { Setting, Settings } from './settings.ts'

/** Only `auto` and `manual` skills can be used. */
export type State = 'auto' | 'manual' | 'off' | 'out of scope' | 'waiting' | 'shadowed'

export interface Standing {
  state: State
  cause: Text
}

/** The session that a skill is judged for. */
export interface Seat {
  workspace: string
  sessionId?: string
  choices: readonly Choice[]
}

/** Applies the precedence: the session's commands, the launch environment, the manifest, `config.yaml`, the row. */
export function standingOf(skill: Skill, settings: Settings, seat: Seat, project?: string): Standing {
  const offBy = disabledBy(skill, settings, seat.choices)
  if (offBy) return { state: 'off', cause: t(`disabled by ${offBy}`, `已被 ${offBy} 停用`) }

  const { value: mode, from } = modeOf(skill, settings, seat.choices)
  const cause =
    from === 'row' && mode === 'auto' ? t('default', '默认') : t(`${mode}, set by ${from}`, `${mode}，来自 ${from}`)
  if (mode !== 'scoped') return { state: mode, cause }
  if (isInScope(skill, settings, seat, project)) return { state: 'auto', cause }
  return seat.choices.some((choice) => isUseOf(skill, choice))
    ? { state: 'manual', cause: '/skills use' }
    : { state: 'out of scope', cause }
}

export function isUseOf({ alias }: Skill, { verb, argument }: Choice): boolean {
  return verb === 'use' && aliasOf(argument) === alias
}

function disabledBy(skill: Skill, settings: Settings, choices: readonly Choice[]): string | undefined {
  const covers = (selector: string) => selects(selector, skill.alias)
  const choice = choices.findLast(
    (made) => isUseOf(skill, made) || ((made.verb === 'enable' || made.verb === 'disable') && covers(made.argument)),
  )
  if (choice) return choice.verb === 'disable' ? '/skills disable' : undefined
  if (settings.launch.disable.some(covers)) return 'PONYTAIL_SKILLS_DISABLE'
  if (skill.enabled !== undefined) return skill.enabled ? undefined : 'manifest.yaml'
  return settings.disable.value.some(covers) ? settings.disable.from : undefined
}

function modeOf(skill: Skill, settings: Settings, choices: readonly Choice[]): Setting<Mode> {
  const typed = choices.findLast(({ verb }) => verb === 'mode')
  const chosen = typed && Mode.safeParse(typed.argument).data
  if (chosen) return { value: chosen, from: '/skills mode' }
  if (settings.launch.mode) return { value: settings.launch.mode, from: 'PONYTAIL_SKILLS_MODE' }
  return skill.mode ? { value: skill.mode, from: 'manifest.yaml' } : settings.mode
}

/** Relative folders start at the project that the manifest is in, and otherwise at the user's home. */
function isInScope({ scope }: Skill, settings: Settings, seat: Seat, project = homedir()): boolean {
  const isOwn = scope !== undefined && scope.dirs.length + scope.sessions.length > 0
  const [{ dirs, sessions }, base] = isOwn ? [scope, project] : [settings.scope, homedir()]
  const holdsWorkspace = (dir: string) => isWithin(realPath(locate(base, dir)), seat.workspace)
  return sessions.some((id) => id === seat.sessionId) || dirs.some(holdsWorkspace)
}
