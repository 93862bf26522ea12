import { type Stats, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import {
  ancestry,
  type Context,
  type FileState,
  realPath,
  rememberLast,
  rememberRecent,
  UserError,
  watchFile,
} from '@dsh-lean/core/internal'
import type { Options } from '../config.ts'
import { type Level, requireLevel } from '../level/levels.ts'
import { messages } from '../locales/index.ts'
import type { Scan } from '../poll.ts'
import { packagedTexts } from '../rules/packaged.ts'
import { type Content, mergeTexts, type Texts, watchTexts } from '../rules/texts.ts'
import { openOptIns } from './opt-in.ts'

export const PROJECT_RULES = 'rules.md'
const MAX_STATE_BYTES = 1024
const MAX_WATCHED = 128

/** A `.ponytail/` as it is now. */
export interface Folder {
  path: string
  state: FileState<Level>
  hasRules: boolean
  /** It has `state` or rules, valid or not. */
  isSetUp: boolean
  /** It is the user's own, which holds settings and skills for every project. */
  isInHome: boolean
  content(): Content
}

export interface FolderSearch {
  /** The nearest folder that opts its project in. */
  folder?: Folder
  /** The nearest folder of a project that only holds skills. */
  passedOver?: string
}

/** Returns the function that searches upward from a working directory. */
export function openFolders(ctx: Context, { dirName, payload }: Options): (cwd: string, scan: Scan) => FolderSearch {
  const optsIn = openOptIns(ctx)
  const watch = rememberRecent(MAX_WATCHED, (path: string) => watchFolder(path, payload))
  const candidatesOf = rememberRecent(MAX_WATCHED, (cwd: string) =>
    ancestry(resolve(cwd)).map((parent) => ({ path: join(parent, dirName), wasMissing: false })),
  )

  return (cwd, scan) => {
    let passedOver: string | undefined
    for (const candidate of candidatesOf(cwd)) {
      const { path, wasMissing } = candidate
      const stats = statFolder(path)
      candidate.wasMissing = !stats
      if (!stats) continue
      const folder = watch(path)(scan)
      if (folder.isSetUp || (!folder.isInHome && optsIn(path, stats, wasMissing))) return { folder, passedOver }
      if (!folder.isInHome) passedOver ??= path
    }
    return { passedOver }
  }
}

function watchFolder(path: string, payload: Options['payload']): (scan: Scan) => Folder {
  const readState = watchFile(join(path, 'state'), MAX_STATE_BYTES, (text) => {
    if (text.trim() === '') throw new UserError(messages.blankState)
    return requireLevel(text)
  })
  const readTexts = watchTexts(path, PROJECT_RULES)
  const merge = rememberLast((texts: Texts) => mergeTexts(payload, packagedTexts(), texts))
  const isInHome = realPath(dirname(path)) === realPath(homedir())

  return (scan) => {
    const [state, texts] = [readState(), readTexts(scan)]
    return {
      path,
      state,
      hasRules: Boolean(texts.skill.value ?? texts.rules.value),
      isSetUp: [state, texts.skill, texts.rules].some((file) => file.value ?? file.problem),
      isInHome,
      content: () => merge(texts),
    }
  }
}

function statFolder(path: string): Stats | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    return stats?.isDirectory() ? stats : undefined
  } catch {
    // A folder that may not be entered, or a loop of links, holds nothing for us.
    return undefined
  }
}
