// The library starts from the whole disk and covers parts of it. That loses links, lets a write to a covered folder
// seem to work, and leaves empty dotfiles in the host's directory. So the library gives the namespaces and the seccomp
// filter, and the mounts are built here, on an empty root.
import { existsSync, lstatSync, readlinkSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { ancestry, isWithin, realPath } from '@dsh-lean/core/internal'
import { covers } from '../run/grants.ts'
import type { Confinement } from './confine.ts'
import { personalFolders, SYSTEM_PATHS } from './system-paths.ts'

/** An option and its paths. The last path is where it is mounted. */
type Mount = string[]

/** The library's command line for bubblewrap, with our mounts in place of its own. */
export function withMounts(argv: readonly string[], confinement: Confinement, cwd: string): string[] {
  const [start, end, command] = [argv.indexOf('--ro-bind'), argv.indexOf('--dev'), argv.indexOf('--')]
  if (argv[0] !== 'bwrap' || start < 0 || end < start || command < end) {
    throw new Error('the sandbox library gave a command of an unknown form')
  }
  const mounts = mountsFor(confinement, cwd)
  const emptied = mounts.flatMap(([option, folder = '']) => (option === '--tmpfs' ? folder : []))
  const isRootGranted = mounts.some((mount) => mount.at(-1) === '/')
  return [
    ...argv.slice(0, start),
    ...mounts.flat(),
    ...argv.slice(end, command),
    ...[...emptied, ...(isRootGranted ? [] : ['/'])].flatMap((folder) => ['--remount-ro', folder]),
    '--unshare-ipc',
    '--chdir',
    cwd,
    ...argv.slice(command),
  ]
}

function mountsFor({ read, write, guarded, hidden, temp, cache }: Confinement, cwd: string): Mount[] {
  const writable = outermost(write)
  const readable = outermost(read).filter((path) => !covers(writable, path))
  const granted = [...readable, ...writable]
  const system = outermost(SYSTEM_PATHS).filter((path) => !covers(granted, path))
  const emptied = personalFolders(cwd, granted)
  const isMounted = (path: string) => covers(granted, path) || (covers(system, path) && !covers(emptied, path))

  const locked = outermost(guarded.filter((path) => covers(writable, path)))
  // A mount cannot be renamed, so a guarded path cannot be moved away with a folder above it and then replaced.
  const pinned = new Set(locked.flatMap((path) => ancestry(dirname(path))).filter((folder) => covers(writable, folder)))
  const links = new Map([...SYSTEM_PATHS, ...read, homedir()].filter(existsSync).flatMap((path) => linksOnTheWay(path)))
  // Many libraries write to ~/.cache whatever XDG_CACHE_HOME says.
  const usualCache = join(realPath(homedir()), '.cache')
  const isCacheFree = !isMounted(usualCache) && !isWithin(usualCache, cwd) && !links.has(usualCache)

  const mounts: Mount[] = [
    ...system.map((path) => ['--ro-bind', path, path]),
    ...emptied.map((path) => ['--tmpfs', path]),
    ...(isCacheFree ? [['--bind', cache, usualCache]] : []),
    ...readable.map((path) => ['--ro-bind', path, path]),
    ...[...new Set([...writable, ...pinned, temp, cache])].map((path) => ['--bind', path, path]),
    ...locked.map((path) => ['--ro-bind', path, path]),
    ...hidden.filter(existsSync).map((path) => ['--ro-bind', '/dev/null', path]),
    ...[...links].flatMap(([link, target]) => (isMounted(link) ? [] : [['--symlink', target, link]])),
    ...(isMounted(cwd) ? [] : [['--dir', cwd]]),
  ]
  return mounts.sort((a, b) => depthOf(a) - depthOf(b))
}

/** The real paths of those that exist, less the ones inside another. */
function outermost(paths: readonly string[]): string[] {
  const real = [...new Set(paths.filter(existsSync).map(realPath))]
  return real.filter((path) => !real.some((other) => other !== path && isWithin(other, path)))
}

/** Each link that is followed to reach `path`, with its target as written. */
function linksOnTheWay(path: string): [link: string, target: string][] {
  if (realPath(path) === path) return []
  const link = ancestry(path).findLast((step) => lstatSync(step, { throwIfNoEntry: false })?.isSymbolicLink())
  if (!link) return []
  const target = readlinkSync(link)
  const onward = join(resolve(dirname(link), target), path.slice(link.length))
  return [[link, target], ...(existsSync(onward) ? linksOnTheWay(onward) : [])]
}

function depthOf(mount: Mount): number {
  return mount.at(-1)?.split('/').filter(Boolean).length ?? 0
}
