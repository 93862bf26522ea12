import { LINKED_SETTINGS } from './system-paths.ts'

/**
 * The library hides a folder under an empty one that can be written to, so a write without a grant would seem to work
 * and be lost. This makes each of them read-only once the grants are mounted, and keeps the workspace enterable.
 */
export function sealHiddenFolders(argv: readonly string[], workspace: string): string[] {
  const mountsEnd = argv.indexOf('--dev')
  if (argv[0] !== 'bwrap' || mountsEnd < 0) throw new Error('the sandbox library gave a command of an unknown form')
  const mounts = argv.slice(0, mountsEnd)
  const added = [
    ...LINKED_SETTINGS.map((path) => ['--ro-bind-try', path, path]),
    ['--dir', workspace, '--chdir', workspace],
    ...stillHidden(mounts).map((folder) => ['--remount-ro', folder]),
    // Private, and gone with the process. Shells and libraries cannot do without one.
    ['--setenv', 'TMPDIR', '/dev/shm'],
    ['--unshare-ipc'],
  ]
  return argv.toSpliced(mountsEnd, 0, ...added.flat())
}

/** The empty folders that no grant was mounted straight on top of. */
function stillHidden(mounts: readonly string[]): string[] {
  const hidden = new Set<string>()
  for (const [index, option] of mounts.entries()) {
    if (option === '--tmpfs') hidden.add(mounts[index + 1] ?? '')
    if (option === '--bind' || option === '--ro-bind') hidden.delete(mounts[index + 2] ?? '')
  }
  return [...hidden]
}
