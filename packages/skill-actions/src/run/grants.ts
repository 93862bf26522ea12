import { existsSync, lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, extname, isAbsolute, join } from 'node:path'
import { isWithin, locate, realPath, UserError } from '@dsh-lean/core/internal'
import type { Skill } from '../format/skill.ts'
import { messages } from '../locales/index.ts'
import type { Location } from './location.ts'
import { controlFilesOf, indexesOf, type Repository, repositoryOf } from './repository.ts'

/** One path of a manifest's `read` or `write`. */
export interface Grant {
  kind: 'read' | 'write'
  index: number
  written: string
  /** The absolute path by which a script reaches it, which may pass through links. */
  path: string
  /** What it opens, with links followed. For `.git` these are git's folders, wherever they lie. */
  targets: string[]
}

/** What a skill's scripts may do in one location. Paths are absolute, with links followed. */
export interface Grants {
  asked: Grant[]
  /** Includes all that may be written. */
  read: string[]
  write: string[]
  network: boolean
  /** Write grants that the session's own sandbox does not allow. */
  withheld: string[]
  /** Paths that stay read-only inside a write grant. */
  guarded: string[]
  /** The repositories whose history can be read. */
  repositories: Repository[]
  /** The index of each checkout that is only partly visible. Git would report its hidden files as deleted. */
  hidden: string[]
}

export const covers = (folders: readonly string[], path: string): boolean =>
  folders.some((folder) => isWithin(folder, path))

export function grantsOf(skill: Skill, location: Location): Grants {
  const { directory } = location
  const { file, network } = skill.permissions
  const asked = (['read', 'write'] as const).flatMap((kind) =>
    file[kind].map((written, index) => ({ kind, index, written, ...resolveGrant(directory, written) })),
  )
  for (const grant of asked) checkLink(grant, asked, directory)
  const repositories = [
    ...new Map(
      asked.flatMap(({ path }) => repositoriesOpenedBy(path, directory)).map((found) => [found.top, found]),
    ).values(),
  ]
  const guarded = [
    skill.folder,
    ...location.guarded,
    ...controlFilesOf(join(directory, '.git'), repositoryOf(directory)?.gitDir),
    ...repositories.flatMap(({ top, gitDir, commonDir }) =>
      [...new Set([join(top, '.git'), commonDir])].flatMap((dotGit) => controlFilesOf(dotGit, gitDir)),
    ),
  ].map(realPath)

  const targetsOf = (kind: Grant['kind']) => asked.flatMap((grant) => (grant.kind === kind ? grant.targets : []))
  const allowed = [...new Set(targetsOf('write').flatMap((path) => withinSandbox(path, location)))]
  const history = repositories.flatMap(({ gitDir, commonDir }) => [commonDir, gitDir])
  // A write that is withheld can still be read, or a script would take its files for missing.
  const granted = [...targetsOf('read'), ...targetsOf('write')]
  const read = [...new Set([...granted, ...history.filter((path) => !covers(granted, path))])]
  return {
    asked,
    read,
    write: allowed.filter((path) => !covers(guarded, path)),
    network: network.enabled,
    withheld: targetsOf('write').filter((path) => !allowed.includes(path)),
    guarded,
    repositories,
    hidden: repositories.flatMap(indexesOf).flatMap(({ index, top }) => (covers(read, top) ? [] : index)),
  }
}

function resolveGrant(directory: string, written: string): Pick<Grant, 'path' | 'targets'> {
  const plain = written.replace(/[\\/]\*\*?$/, '')
  if (/[*?]/.test(plain)) throw new UserError(messages.grantIsPattern(written))
  const path = locate(directory, plain)
  const real = realPath(path)
  const repository = basename(real) === '.git' && repositoryOf(dirname(real))
  if (!repository) return { path, targets: [real] }
  return { path, targets: [...new Set([join(repository.top, '.git'), repository.commonDir])] }
}

/**
 * A repository can make `./logs` a link to anywhere, at any time. So a grant that reads as local must stay local,
 * unless another grant names the link's target outright.
 */
function checkLink(grant: Grant, asked: readonly Grant[], directory: string): void {
  const escapes = ({ written, path }: Grant) => {
    const isLocal = isWithin(directory, path) || !(isAbsolute(written) || written.startsWith('~'))
    return isLocal && realPath(path) !== path && !isWithin(directory, realPath(path))
  }
  if (!escapes(grant)) return
  const outright = asked.filter((other) => !escapes(other) && (other.kind === 'write' || grant.kind === 'read'))
  const target = realPath(grant.path)
  if (
    !covers(
      outright.flatMap(({ targets }) => targets),
      target,
    )
  )
    throw new UserError(messages.grantIsLink(grant.written, target))
}

/** In a clone, a grant on the checkout holds its history. So it does in a worktree, a submodule or a subfolder. */
function repositoriesOpenedBy(grant: string, directory: string): Repository[] {
  const real = realPath(grant)
  const starts = [
    ...(basename(real) === '.git' ? [dirname(real)] : []),
    ...(isWithin(real, directory) ? [directory] : []),
    ...(existsSync(join(real, '.git')) ? [real] : []),
  ]
  return starts.flatMap((start) => repositoryOf(start) ?? [])
}

/** The part of a write grant that the session allows. A directory outside the workspace needs approval before a run. */
function withinSandbox(path: string, { mode, directory, workspace }: Location): string[] {
  if (mode === 'danger-full-access') return [path]
  if (mode === 'read-only') return []
  const roots = [workspace, directory]
  return covers(roots, path) ? [path] : roots.filter((root) => isWithin(path, root))
}

/** A grant that does not exist yet is a file if it has an extension and no slash at its end. */
function isFileGrant({ written, path }: Grant): boolean {
  return extname(path) !== '' && !/[\\/]\**$/.test(written)
}

/** Only what exists can be opened to a sandbox. Returns a function that removes the new files that no script wrote. */
export function makeWriteTargets({ asked, write }: Grants): () => void {
  const made = new Map<string, number>()
  for (const grant of asked.filter(({ kind }) => kind === 'write')) {
    for (const path of grant.targets.filter((target) => write.includes(target) && !existsSync(target))) {
      mkdirSync(isFileGrant(grant) ? dirname(path) : path, { recursive: true })
      if (!isFileGrant(grant)) continue
      // With `wx` a link that leads nowhere is not followed.
      writeFileSync(path, '', { flag: 'wx' })
      made.set(path, lstatSync(path).mtimeMs)
    }
  }
  return () => {
    for (const [path, time] of made) {
      const stats = lstatSync(path, { throwIfNoEntry: false })
      if (stats?.size === 0 && stats.mtimeMs === time) rmSync(path)
    }
  }
}
