import { readFileSync, statSync } from 'node:fs'
import { extname } from 'node:path'
import { isWithin, locate, realPath, UserError } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import type { Action, Manifest } from './manifest.ts'

export type Language = 'python' | 'node' | 'typescript' | 'bash' | 'pwsh'

export interface Script {
  path: string
  language: Language
}

const BY_EXTENSION: Record<string, Language> = {
  '.py': 'python',
  '.js': 'node',
  '.mjs': 'node',
  '.cjs': 'node',
  '.ts': 'typescript',
  '.mts': 'typescript',
  '.cts': 'typescript',
  '.sh': 'bash',
  '.ps1': 'pwsh',
}

const BY_SHEBANG: Record<string, Language> = { python: 'python', node: 'node', bash: 'bash', sh: 'bash' }
const MAX_SOURCE_BYTES = 512 * 1024

/** By the file's extension or, if it has none, its `#!` line. */
export function languageOf(path: string): Language | undefined {
  if (extname(path)) return BY_EXTENSION[extname(path).toLowerCase()]
  return BY_SHEBANG[/^#!.*?\b(python|node|bash|sh)[\d.]*\b/.exec(sourceOf(path))?.[1] ?? '']
}

export const isShell = (language: Language): boolean => language === 'bash' || language === 'pwsh'

/** A script's text, to show it or to search it. Empty for one that is too large to have been written by hand. */
export function sourceOf(path: string): string {
  return statSync(path).size > MAX_SOURCE_BYTES ? '' : readFileSync(path, 'utf8')
}

/** The file that an action runs. It is looked up again at each run, since a link may have changed. */
export function scriptOf(skill: Pick<Manifest, 'permissions'> & { folder: string }, { script }: Action): Script {
  const path = fileIn(skill.folder, script)
  const language = languageOf(path)
  if (!language) throw new UserError(messages.unknownLanguage(script, Object.keys(BY_EXTENSION).join(' ')))
  if (isShell(language) && !skill.permissions.shell.enabled) throw new UserError(messages.needsShell(script))
  return { path, language }
}

/** The real path of a file that a manifest names, which must be inside the skill's folder. */
export function fileIn(folder: string, written: string): string {
  const path = realPath(locate(folder, written))
  if (!isWithin(folder, path)) throw new UserError(messages.leavesFolder(written))
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new UserError(messages.noSuchFile(written))
  return path
}

const ENV_READ = /(?:\benviron(?:\.get\(|\[)|\bgetenv\(|\benv\[)\s*["']([A-Z]\w*)|(?:\benv\.|\$env:)([A-Z][A-Z\d_]*)\b/g
/** A shell script's own variables look the same, so only the names of credentials count. */
const SHELL_READ = /\$\{?([A-Z][A-Z\d_]*_(?:KEY|TOKEN|SECRET|PASSWORD))\b/g

/** The environment variables that a script's text reads by name. */
export function variablesIn(source: string): string[] {
  const reads = [...source.matchAll(ENV_READ), ...source.matchAll(SHELL_READ)]
  return [...new Set(reads.flatMap(([, quoted, dotted]) => quoted ?? dotted ?? []))]
}
