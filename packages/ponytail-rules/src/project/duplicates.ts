import { join, resolve } from 'node:path'
import { ancestry, watchFile } from '@dsh-lean/core/internal'
import { rememberByPath, rememberLast } from '../memo.ts'
import { type Effort, sweep } from '../sweep.ts'

const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md', 'AGENTS.local.md', 'CLAUDE.local.md']
/** The host itself loads no larger instruction file. */
const MAX_BYTES = 1024 * 1024

const MARKERS = [
  'ponytail mode active',
  'lazy senior dev mode',
  'you are a lazy senior developer',
  'first rung that holds',
]
const ANY_MARKER = new RegExp(MARKERS.join('|').replaceAll(' ', String.raw`\s+`), 'i')

/** Returns the function that lists the instruction files from `project` down to `cwd` that hold the rules. */
export function openDuplicates(): (project: string, cwd: string, effort: Effort) => string[] {
  const watchers = rememberByPath((cwd) => rememberLast((project: string) => watchBetween(project, cwd)))
  return (project, cwd, effort) => watchers(cwd)(project)(effort)
}

function watchBetween(project: string, cwd: string): (effort: Effort) => string[] {
  const ancestors = ancestry(resolve(cwd))
  const folders = ancestors.slice(0, ancestors.indexOf(resolve(project)) + 1).reverse()
  const paths = folders.flatMap((folder) => INSTRUCTION_FILES.map((name) => join(folder, name)))
  const files = sweep(paths.map((path) => watchFile(path, MAX_BYTES, (text) => ANY_MARKER.test(text))))
  return (effort) => {
    const holdsRules = files(effort)
    return paths.filter((_, index) => holdsRules[index]?.value)
  }
}
