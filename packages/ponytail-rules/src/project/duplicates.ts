import { join, resolve } from 'node:path'
import { ancestry, rememberLast, rememberRecent, watchFile } from '@dsh-lean/core/internal'
import { type Scan, pollInRotation } from '../poll.ts'

const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md', 'AGENTS.local.md', 'CLAUDE.local.md']
/** The host itself loads no larger instruction file. */
const MAX_BYTES = 1024 * 1024

const MAX_WATCHED = 128

const MARKERS = [
  'ponytail mode active',
  'lazy senior dev mode',
  'you are a lazy senior developer',
  'first rung that holds',
]
const ANY_MARKER = new RegExp(MARKERS.join('|').replaceAll(' ', String.raw`\s+`), 'i')

/** Returns the function that lists the instruction files from `project` down to `cwd` that hold the rules. */
export function openDuplicates(): (project: string, cwd: string, scan: Scan) => string[] {
  const watchers = rememberRecent(MAX_WATCHED, (cwd: string) =>
    rememberLast((project: string) => watchBetween(project, cwd)),
  )
  return (project, cwd, scan) => watchers(cwd)(project)(scan)
}

function watchBetween(project: string, cwd: string): (scan: Scan) => string[] {
  const ancestors = ancestry(resolve(cwd))
  const folders = ancestors.slice(0, ancestors.indexOf(resolve(project)) + 1).reverse()
  const paths = folders.flatMap((folder) => INSTRUCTION_FILES.map((name) => join(folder, name)))
  const files = pollInRotation(paths.map((path) => watchFile(path, MAX_BYTES, (text) => ANY_MARKER.test(text))))
  return (scan) => {
    const holdsRules = files(scan)
    return paths.filter((_, index) => holdsRules[index]?.value)
  }
}
