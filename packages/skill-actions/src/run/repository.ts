import { execFile } from 'node:child_process'
import { existsSync, globSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { ancestry, isWithin, locate, readText, realPath } from '@dsh-lean/core/internal'
import { findProgram } from './process.ts'

/** A git checkout. In a worktree or a submodule, `.git` is a file and the two folders lie elsewhere. */
export interface Repository {
  top: string
  /** Holds this checkout's `HEAD` and index. */
  gitDir: string
  /** Holds the objects, the config and the hooks, which all worktrees share. */
  commonDir: string
}

const MAX_POINTER_BYTES = 1024 * 1024

/** The checkout that holds `directory`. A repository of dotfiles in the user's home is no project's. */
export function repositoryOf(directory: string): Repository | undefined {
  const top = ancestry(directory).find((folder) => existsSync(join(folder, '.git')))
  if (!top || (top !== directory && isWithin(top, realPath(homedir())))) return undefined
  const dotGit = join(top, '.git')
  if (statSync(dotGit).isDirectory())
    return realPath(dotGit) === dotGit ? { top, gitDir: dotGit, commonDir: dotGit } : undefined

  // A `.git` file could name any folder of the machine, so it counts only if that folder names it back.
  const gitDir = pointer(dotGit, /^gitdir: (.+)/)
  if (!gitDir) return undefined
  const isWorktree = pointer(join(gitDir, 'gitdir'), /(.+)/) === dotGit
  if (isWorktree) return { top, gitDir, commonDir: dirname(dirname(gitDir)) }
  const isSubmodule = pointer(join(gitDir, 'config'), /^\s*worktree = "?([^"\n]+)/m) === top
  return isSubmodule ? { top, gitDir, commonDir: gitDir } : undefined
}

/** The path that a file of git's holds, which may be relative to that file. */
function pointer(file: string, form: RegExp): string | undefined {
  try {
    const written = form.exec(readText(file, MAX_POINTER_BYTES))?.[1]
    return written && realPath(resolve(dirname(file), written.trim()))
  } catch {
    return undefined
  }
}

/** The index of each checkout that these folders serve, with the checkout's top folder. */
export function indexesOf({ top, gitDir, commonDir }: Repository): { index: string; top: string }[] {
  const own = { index: join(gitDir, 'index'), top }
  return gitDir === commonDir ? [own] : [own, { index: join(commonDir, 'index'), top: dirname(commonDir) }]
}

/** What git later runs or obeys with the user's full rights, in a `.git` and in its submodules and other worktrees. */
export function controlFilesOf(dotGit: string, ownGitDir?: string): string[] {
  if (!statSync(dotGit, { throwIfNoEntry: false })?.isDirectory()) return [dotGit]
  const inside = (...patterns: string[]) =>
    globSync(patterns, { cwd: dotGit, exclude: (path) => /(^|[\\/])(objects|refs|logs|lfs)$/.test(path) }).map((path) =>
      join(dotGit, path),
    )
  return [
    ...inside('{hooks,config,config.worktree}', 'modules/**/{hooks,config,config.worktree}'),
    ...inside('worktrees/*/{config.worktree,commondir,gitdir,modules}'),
    ...inside('worktrees/*').filter((worktree) => worktree !== ownGitDir),
  ]
}

/** What git prints, or nothing if it fails or is not installed. It runs none of the repository's programs. */
async function askGit(directory: string, ...args: string[]): Promise<string> {
  const git = await findProgram('git')
  const options = { cwd: directory, timeout: 20_000, maxBuffer: MAX_POINTER_BYTES }
  const answer = git && promisify(execFile)(git, ['-c', 'core.fsmonitor=false', ...args], options)
  return (
    (await Promise.resolve(answer).then(
      (done) => done && done.stdout,
      () => '',
    )) ?? ''
  )
}

export async function isCommitted(directory: string, path: string): Promise<boolean> {
  return (await askGit(directory, 'ls-files', '--', path)) !== ''
}

const SETTINGS = String.raw`^(user\.(name|email)|core\.(autocrlf|eol|excludesfile|hookspath)|filter\.lfs\..*|safe\.directory)$`

export interface GitSettings {
  env: NodeJS.ProcessEnv
  read: string[]
  guarded: string[]
}

/**
 * The user's own settings without which git would give other answers: who they are, what they ignore, and how files
 * are converted. The rest of their config may hold credentials, and stays hidden.
 */
export async function gitSettingsFor({ top }: Repository): Promise<GitSettings> {
  const listed = await askGit(top, 'config', '--show-scope', '-z', '--get-regexp', SETTINGS)
  const all = [...listed.matchAll(/([^\0]+)\0([^\0\n]+)\n([^\0]*)\0/g)].map(([, scope = '', key = '', value = '']) => ({
    scope,
    key,
    value,
  }))
  const ownKeys = new Set(all.filter(({ scope }) => scope === 'local' || scope === 'worktree').map(({ key }) => key))
  const users = all.filter(({ key }) => !ownKeys.has(key) && key !== 'core.hookspath')

  const usualIgnores = join(process.env.XDG_CONFIG_HOME ?? join(homedir(), '.config'), 'git/ignore')
  const ignores = locate(top, users.findLast(({ key }) => key === 'core.excludesfile')?.value ?? usualIgnores)
  const passed = ownKeys.has('core.excludesfile') ? users : [...users, { key: 'core.excludesfile', value: ignores }]
  const pairs = passed.flatMap(({ key, value }, index): [string, string][] => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ])
  return {
    // In the sandbox each granted folder is a mount of its own, where git would stop looking for `.git`.
    env: {
      ...Object.fromEntries(pairs),
      GIT_CONFIG_COUNT: String(passed.length),
      GIT_DISCOVERY_ACROSS_FILESYSTEM: '1',
    },
    read: [ignores],
    guarded: all.filter(({ key }) => key === 'core.hookspath').map(({ value }) => realPath(locate(top, value))),
  }
}
