import { dirname, join } from 'node:path'
import { type Agent, type Context, isSubagent, t, workspaceOf } from '@dsh-lean/core/internal'
import type { Options } from './config.ts'
import { decide, type Defaults, openDefaults, type Source, type Verdict } from './level/defaults.ts'
import { openSessionLevels, type SessionLevels } from './level/session.ts'
import { rememberLast } from './memo.ts'
import { openDuplicates } from './project/duplicates.ts'
import { type Folder, openFolders } from './project/folder.ts'
import { packagedTexts } from './rules/packaged.ts'
import type { Rules } from './rules/payload.ts'
import { type Offer, offerOf } from './rules/texts.ts'
import type { Effort } from './sweep.ts'

/** All that applies to one session at one moment. */
export interface View extends Verdict {
  folder?: Folder
  rules?: Rules
  /** The same array until a skill changes; empty while the level is off. */
  skills: Offer['skills']
  duplicates: string[]
  /** The next request is an anchored opening, to which nothing is added. */
  opening: boolean
}

/** What the features share. */
export interface Ponytail {
  ctx: Context
  options: Options
  defaults: Defaults
  sessions: SessionLevels
  folderOf(cwd: string): Folder | undefined
  isOpening(agent: Agent): boolean
  look(cwd: string, agent: Agent | undefined, effort: Effort): View
  /** The one look that a step takes. It is passed on to `onStep` listeners. */
  step(agent: Agent): View
  onStep(listener: (agent: Agent, view: View) => void): () => void
}

const NOTHING: Offer = { skills: [], problems: [] }
const THIS_SESSION = t('this session', '本会话')
const NO_SUBAGENTS: Source = { label: 'subagents: false', value: 'off' }

export function openPonytail(ctx: Context, options: Options): Ponytail {
  const defaults = openDefaults(ctx, options)
  const sessions = openSessionLevels(ctx)
  const findFolder = openFolders(options)
  const findDuplicates = openDuplicates()
  const packagedOffer = rememberLast(() => offerOf(options.payload, packagedTexts()))
  const listeners = new Set<(agent: Agent, view: View) => void>()
  const isOpening = (agent: Agent) => ctx.get('leanAnchor')?.isOpening(agent) ?? false

  function sourcesOf(agent: Agent | undefined, folder: Folder | undefined): Source[] {
    if (agent && isSubagent(agent) && !options.subagents) return [NO_SUBAGENTS]
    const own = { label: THIS_SESSION, value: agent && sessions.of(agent) }
    if (!folder) return [own, ...defaults.outside()]
    return [own, { label: join(folder.path, 'state'), ...folder.state }, ...defaults.inProject()]
  }

  function look(cwd: string, agent: Agent | undefined, effort: Effort): View {
    const folder = findFolder(cwd, effort)
    const verdict = decide(sourcesOf(agent, folder))
    const isOn = verdict.level !== 'off'
    const isWanted = isOn || effort === 'thorough'
    const offer = isWanted ? (folder?.offer() ?? packagedOffer()) : NOTHING
    return {
      ...verdict,
      folder,
      rules: offer.rules,
      skills: isOn && options.skills ? offer.skills : NOTHING.skills,
      problems: [...verdict.problems, ...offer.problems],
      duplicates: isWanted ? findDuplicates(folder ? dirname(folder.path) : cwd, cwd, effort) : [],
      opening: agent !== undefined && isOpening(agent),
    }
  }

  return {
    ctx,
    options,
    defaults,
    sessions,
    isOpening,
    look,
    folderOf: (cwd) => findFolder(cwd, 'thorough'),
    step(agent) {
      const view = look(workspaceOf(agent), agent, 'step')
      for (const listener of listeners) listener(agent, view)
      return view
    },
    onStep(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
  }
}

/** What a command reports: every file is looked at. */
export function inspect(ponytail: Ponytail, agent: Agent): View {
  return ponytail.look(workspaceOf(agent), agent, 'thorough')
}
