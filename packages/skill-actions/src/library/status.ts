import { homedir } from 'node:os'
import { isWithin, locate, realPath, type Text } from '@dsh-lean/core/internal'
import { Mode } from '../config.ts'
import { aliasOf, selects } from '../format/names.ts'
import { MANIFEST, type Skill, SKILL_FILE } from '../format/skill.ts'
import type { Choice } from '../history.ts'
import { messages } from '../locales/index.ts'
import type { Setting, Settings } from './settings.ts'

/** Only `auto` and `manual` skills can be used. */
type State = 'auto' | 'manual' | 'off' | 'outOfScope' | 'waiting' | 'shadowed'

export interface Status {
  state: State
  cause: Text
}

/** What a skill's state depends on in a session. */
export interface SessionFacts {
  /** The working directory, with links followed. */
  directory: string
  id?: string
  choices: readonly Choice[]
}

/** Applies the precedence: the session's commands, the launch environment, the manifest, `config.yaml`, the row. */
export function statusOf(skill: Skill, settings: Settings, session: SessionFacts, project?: string): Status {
  const switched = session.choices.findLast(
    (made) =>
      isUseOf(skill, made) || (['enable', 'disable'].includes(made.verb) && selects(made.argument, skill.alias)),
  )
  const offBy = switched ? switched.verb === 'disable' && '/skills disable' : disabledBy(skill, settings)
  if (offBy) return { state: 'off', cause: messages.disabledBy(offBy) }

  const status = statusByMode(skill, settings, session, project)
  const { limit, faultIn = '' } = settings
  if (!limit || status.state === 'outOfScope') return status
  const cause = messages.heldByFault(faultIn)
  if (limit === 'off' && !switched) return { state: 'off', cause }
  return status.state === 'auto' && !chosenMode(session) ? { state: 'manual', cause } : status
}

export function isUseOf({ alias }: Skill, { verb, argument }: Choice): boolean {
  return verb === 'use' && aliasOf(argument) === alias
}

function disabledBy(skill: Skill, { launch, disable }: Settings): Text | undefined {
  const covers = (selector: string) => selects(selector, skill.alias)
  if (launch.disable.some(covers)) return 'PONYTAIL_SKILLS_DISABLE'
  if (skill.enabled !== undefined) return skill.enabled ? undefined : MANIFEST
  return disable.value.some(covers) ? disable.from : undefined
}

function statusByMode(skill: Skill, settings: Settings, session: SessionFacts, project?: string): Status {
  const { value: mode, from } = modeOf(skill, settings, session)
  const cause =
    from === messages.pluginSettings && mode === 'auto' ? messages.byDefault : messages.modeSetBy(mode, from)
  if (mode !== 'scoped') return { state: mode, cause }
  if (isInScope(skill, settings, session, project)) return { state: 'auto', cause }
  const wasNamed = session.choices.some((choice) => isUseOf(skill, choice))
  return wasNamed ? { state: 'manual', cause: '/skills use' } : { state: 'outOfScope', cause }
}

function chosenMode({ choices }: SessionFacts): Mode | undefined {
  return Mode.safeParse(choices.findLast(({ verb }) => verb === 'mode')?.argument).data
}

function modeOf(skill: Skill, settings: Settings, session: SessionFacts): Setting<Mode> {
  const chosen = chosenMode(session)
  if (chosen) return { value: chosen, from: '/skills mode' }
  if (settings.launch.mode) return { value: settings.launch.mode, from: 'PONYTAIL_SKILLS_MODE' }
  if (skill.mode) return { value: skill.mode, from: MANIFEST }
  return skill.invocation?.modelInvocable === false ? { value: 'manual', from: SKILL_FILE } : settings.mode
}

/** Relative folders start at the project that the manifest is in, and otherwise at the user's home. */
function isInScope({ scope }: Skill, settings: Settings, session: SessionFacts, project = homedir()): boolean {
  const isOwn = scope !== undefined && scope.dirs.length + scope.sessions.length > 0
  const [{ dirs, sessions }, base] = isOwn ? [scope, project] : [settings.scope, homedir()]
  const holdsDirectory = (dir: string) => isWithin(realPath(locate(base, dir)), session.directory)
  return sessions.some((id) => id === session.id) || dirs.some(holdsDirectory)
}
