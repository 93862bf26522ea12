import { LINKED_SETTINGS } from './system-paths.ts'

/** An option and its paths. The last path is where it is mounted. */
type Mount = string[]

/**
 * Mends two things in the library's command line. It hides a folder under an empty one that can be written to, so a
 * write without a grant would seem to work and be lost. And it mounts a read grant over a write grant inside it.
 */
export function sealMounts(argv: readonly string[], workspace: string): string[] {
  const [start, end] = [argv.indexOf('--tmpfs'), argv.indexOf('--dev')]
  if (argv[0] !== 'bwrap' || end < 0) throw new Error('the sandbox library gave a command of an unknown form')
  const first = start < 0 ? end : start
  const mounts = splitMounts(argv.slice(first, end)).sort((a, b) => depthOf(a) - depthOf(b))
  const topmost = new Map(mounts.map((mount) => [mount.at(-1) ?? '', mount[0]]))
  const hidden = [...topmost].filter(([, option]) => option === '--tmpfs').map(([folder]) => folder)

  const sealed = [
    ...mounts,
    ...(hidden.includes('/etc') ? LINKED_SETTINGS : []).map((path) => ['--ro-bind-try', path, path]),
    ['--dir', workspace, '--chdir', workspace],
    ...hidden.map((folder) => ['--remount-ro', folder]),
    // Private, and gone with the process. Shells and libraries cannot do without one.
    ['--setenv', 'TMPDIR', '/dev/shm'],
    ['--unshare-ipc'],
  ]
  return argv.toSpliced(first, end - first, ...sealed.flat())
}

function splitMounts(words: readonly string[]): Mount[] {
  const mounts: Mount[] = []
  for (const word of words) {
    if (word.startsWith('--')) mounts.push([word])
    else mounts.at(-1)?.push(word)
  }
  return mounts
}

function depthOf(mount: Mount): number {
  return mount.at(-1)?.split('/').length ?? 0
}
