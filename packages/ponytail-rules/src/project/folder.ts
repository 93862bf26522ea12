import { realpathSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { ancestry, type FileState, watchFile } from '@dsh-lean/core/internal'
import type { Options } from '../config.ts'
import { type Level, requireLevel } from '../level/levels.ts'
import { rememberByPath, rememberLast } from '../memo.ts'
import { packagedTexts } from '../rules/packaged.ts'
import { type Offer, offerOf, type Texts, watchTexts } from '../rules/texts.ts'
import type { Effort } from '../sweep.ts'

export const PROJECT_RULES = 'rules.md'
const MAX_STATE_BYTES = 1024

/** A `.ponytail/` that opts its project in, as it is now. */
export interface Folder {
  path: string
  state: FileState<Level>
  hasRules: boolean
  offer(): Offer
}

/** Returns the function that finds the nearest folder that counts. */
export function openFolders({ dirName, payload }: Options): (cwd: string, effort: Effort) => Folder | undefined {
  const candidatesOf = rememberByPath((cwd) => ancestry(resolve(cwd)).map((folder) => join(folder, dirName)))
  const watch = rememberByPath((path) => watchFolder(path, payload))
  return (cwd, effort) => {
    for (const path of candidatesOf(cwd)) {
      const folder = isFolder(path) && watch(path)(effort)
      if (folder) return folder
    }
    return undefined
  }
}

function watchFolder(path: string, payload: Options['payload']): (effort: Effort) => Folder | undefined {
  const readState = watchFile(join(path, 'state'), MAX_STATE_BYTES, (text) => {
    if (text.trim() === '') throw new Error('blank, so the next source decides')
    return requireLevel(text)
  })
  const readTexts = watchTexts(path, PROJECT_RULES)
  const offer = rememberLast((texts: Texts) => offerOf(payload, packagedTexts(), texts))
  const isInHome = isFolder(homedir()) && realpathSync(dirname(path)) === realpathSync(homedir())

  return (effort) => {
    const [state, texts] = [readState(), readTexts(effort)]
    // The skill-actions plugin makes these two kinds of folder, and that must not switch the rules on.
    const isShared = isInHome || texts.skills.hasManifests
    if (isShared && ![state, texts.skill, texts.rules].some((file) => file.value ?? file.problem)) return undefined
    return { path, state, hasRules: Boolean(texts.skill.value ?? texts.rules.value), offer: () => offer(texts) }
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false
  } catch {
    // A folder that may not be entered, or a loop of links, holds nothing for us.
    return false
  }
}
