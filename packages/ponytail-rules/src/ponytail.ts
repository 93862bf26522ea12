import { dirname, join } from 'node:path'
import {
  type Agent,
  contain,
  type Context,
  isSubagent,
  rememberLast,
  workingDirectoryOf,
} from '@dsh-lean/core/internal'
import type { Options } from './config.ts'
import { chooseLevel, type ChosenLevel, type Defaults, openDefaults, type Source } from './level/defaults.ts'
import { openSessionLevels, type SessionLevels } from './level/session.ts'
import { messages } from './locales/index.ts'
import type { Scan } from './poll.ts'
import { openDuplicates } from './project/duplicates.ts'
import { type Folder, type FolderSearch, openFolders } from './project/folder.ts'
import { packagedTexts } from './rules/packaged.ts'
import type { Rules } from './rules/payload.ts'
import { type Content, mergeTexts } from './rules/texts.ts'

/** All that applies to one session at one moment. */
export interface View extends ChosenLevel, FolderSearch {
  cwd: string
  rules?: Rules
  /** The same array until a skill changes; empty while the level is off. */
  skills: Content['skills']
  /** Instruction files that hold the rules too. */
  duplicates: string[]
  /** The next request is an anchored opening, to which nothing is added. */
  opening: boolean
}

/** What the features share. */
export interface Ponytail {
  ctx: Context
  options: Options
  /** The slash command as the user types it. */
  command: string
  defaults: Defaults
  sessions: SessionLevels
  /** The view from the agent's working directory. It checks every file unless told otherwise. */
  viewOf(agent: Agent, scan?: Scan): View
  viewAt(cwd: string, agent: Agent | undefined, scan: Scan): View
  /** Calls `listener` before each step, ahead of the host's skill catalog and of any note. */
  onStep(listener: (agent: Agent, view: View) => void): () => void
}

const NOTHING: Content = { skills: [], problems: [] }
const NO_SUBAGENTS: Source = { label: 'subagents: false', value: 'off' }

export function openPonytail(ctx: Context, options: Options): Ponytail {
  const defaults = openDefaults(ctx, options)
  const sessions = openSessionLevels(ctx)
  const findFolder = openFolders(ctx, options)
  const findDuplicates = openDuplicates()
  const packagedContent = rememberLast(() => mergeTexts(options.payload, packagedTexts()))
  const listeners = new Set<(agent: Agent, view: View) => void>()

  function sourcesOf(agent: Agent | undefined, folder: Folder | undefined): Source[] {
    if (agent && isSubagent(agent) && !options.subagents) return [NO_SUBAGENTS]
    const own = { label: messages.ownLevel, value: agent && sessions.of(agent) }
    if (!folder) return [own, ...defaults.outside()]
    return [own, { label: join(folder.path, 'state'), ...folder.state }, ...defaults.inProject()]
  }

  function viewAt(cwd: string, agent: Agent | undefined, scan: Scan): View {
    const { folder, passedOver } = findFolder(cwd, scan)
    const chosen = chooseLevel(sourcesOf(agent, folder))
    const isOn = chosen.level !== 'off'
    // Status reports on the files at any level, but a step at `off` has no use for them.
    const needsFiles = isOn || scan === 'all'
    const content = needsFiles ? (folder?.content() ?? packagedContent()) : NOTHING
    return {
      ...chosen,
      cwd,
      folder,
      passedOver,
      rules: content.rules,
      skills: isOn && options.skills ? content.skills : NOTHING.skills,
      problems: [...chosen.problems, ...content.problems],
      duplicates: needsFiles ? findDuplicates(folder ? dirname(folder.path) : cwd, cwd, scan) : [],
      opening: agent !== undefined && ctx.get('leanAnchor')?.isOpening(agent) === true,
    }
  }

  const viewOf = (agent: Agent, scan: Scan = 'all') => viewAt(workingDirectoryOf(ctx, agent), agent, scan)

  ctx.on('agent/pre-step', ({ agent }, next) => {
    contain(ctx, () => {
      const view = viewOf(agent, 'some')
      for (const listener of listeners) listener(agent, view)
    })
    return next()
  })

  // Any command may add or remove a skill, so the folder is judged as it was before.
  ctx.on('session/event', (session, { type }) => {
    const agent = type === 'command/run' && ctx.get('agents')?.get(session.id)
    if (agent) contain(ctx, () => findFolder(workingDirectoryOf(ctx, agent), 'some'))
  })

  return {
    ctx,
    options,
    command: `/${options.commandName}`,
    defaults,
    sessions,
    viewOf,
    viewAt,
    onStep(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
  }
}
