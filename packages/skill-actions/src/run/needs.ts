// A sandbox does not say what it refused: a hidden file is just missing. So what a script needs and lacks is read from
// its text, from its arguments and from its errors. These are guesses for the user to judge, and they grant nothing.
import { existsSync, statSync } from 'node:fs'
import { dirname, extname, join } from 'node:path'
import { ancestry, isWithin, locate, realPath } from '@dsh-lean/core/internal'
import { type Script, sourceOf, variablesIn } from '../format/script.ts'
import { SYSTEM_PATHS } from '../sandbox/system-paths.ts'
import { isProvided } from './environment.ts'
import { covers } from './grants.ts'
import type { Plan } from './plan.ts'
import { repositoryOf } from './repository.ts'

/** A permission that a skill lacks. `why` marks the two that are not plain from the path. */
export type Need =
  | { kind: 'read' | 'write'; path: string; why?: 'git' | 'checkout' }
  | { kind: 'network' }
  | { kind: 'env'; name: string }

export type Access = Omit<Plan, 'steps'>

function canRead({ skill, grants }: Access, path: string): boolean {
  return covers([skill.folder, ...grants.read, ...SYSTEM_PATHS, '/dev', '/proc'], realPath(path))
}

/** The folders above the working directory are there for a script, but look empty. They are never what it lacks. */
function toRead(access: Access, path: string): Need[] {
  const isAbove = path !== access.location.directory && isWithin(path, access.location.directory)
  return existsSync(path) && !isAbove && !canRead(access, path) ? [{ kind: 'read', path }] : []
}

function toWrite({ grants }: Access, path: string): Need[] {
  const asked = grants.asked.flatMap(({ kind, targets }) => (kind === 'write' ? targets : []))
  return covers([...asked, '/dev'], realPath(path)) ? [] : [{ kind: 'write', path }]
}

/** A call whose first argument is a text, or the assignment of one, with what follows it. */
const LITERAL = /(?:(\.)?\b(\w+)\(|=)\s*[rf]?(["'`])([^"'`\n]{1,200})\3(?=(.{0,24}))/g
const LISTS = /^(i?glob|listdir|scandir|walk|opendir|readdir)/
const OPENS = /^(open|Path|exists|is(dir|file)|join|resolve|l?stat|load|read|createRead)/
const WRITES = /^(write(File|Text)|appendFile|createWriteStream|mkdir|makedirs|to_(csv|json|excel|markdown)|savefig)/
const THEN_WRITES = /^(\s*,\s*(mode\s*=\s*)?["'][wax]|\)\.(write_|mkdir|open\(["'][wax]))/
const FILE_NAME = /^[\p{L}\p{N}_~./-][\p{L}\p{N}_ ./*{}$-]*$/u
const RUNS_GIT =
  /["'`]git["'`]\s*[,\]]|(?:["'`(]|^\s*)git (?:-\S+ |log|show|status|diff|rev-|branch|commit|shortlog|blame|ls-)/m

const USES_CHECKOUT = /\bgit["'`,\s[]+(status|commit|add|ls-files|stash)\b/

/** The paths and the repository that a script's text names, and its grants do not open. */
export function filesNeededBy(access: Access, { path: script }: Script): Need[] {
  const source = sourceOf(script)
  const isOwn = (written: string) =>
    written !== '.' && [access.skill.folder, dirname(script)].some((folder) => existsSync(join(folder, written)))

  const paths = [...source.matchAll(LITERAL)].flatMap(
    ({ 1: dot, 2: call = '', 4: literal = '', 5: after = '', index }) => {
      // The pattern of `folder.glob()` starts at that folder, which is not known.
      if (dot && call === 'glob' && !source.endsWith('glob', index)) return []
      // Of a pattern or a template, only the folder is known.
      const written = literal.replace(/\/?[^/]*[*{$].*/, '') || (LISTS.test(call) && literal.startsWith('*') ? '.' : '')
      if (!FILE_NAME.test(written) || isOwn(written)) return []
      return neededByUse(access, written, call, after)
    },
  )
  const usesCheckout = USES_CHECKOUT.test(source)
  const git = RUNS_GIT.test(source) ? [...historyNeed(access), ...(usesCheckout ? checkoutNeed(access) : [])] : []
  return [...paths, ...git]
}

function neededByUse(access: Access, written: string, call: string, after: string): Need[] {
  const path = locate(access.location.directory, written)
  if (WRITES.test(call) || (OPENS.test(call) && THEN_WRITES.test(after))) return toWrite(access, path)
  if (LISTS.test(call) || (call === 'Path' && /^\)\.(r?glob|iterdir)/.test(after))) return toRead(access, path)
  // A folder that is not listed may only be the way to a file that is granted.
  const isOnTheWay = [access.location.directory, ...access.grants.read].some((open) => isWithin(path, open))
  const isPath = call ? OPENS.test(call) : /\w[./]\w/.test(written)
  return isPath && !isOnTheWay ? toRead(access, path) : []
}

function checkoutNeed(access: Access): Need[] {
  const partial = access.grants.repositories.filter(({ top }) => !canRead(access, top))
  return partial.map(({ top }) => ({ kind: 'read', path: top, why: 'checkout' }))
}

function historyNeed({ location: { directory }, grants }: Access): Need[] {
  const lacksIt = grants.repositories.length === 0 && repositoryOf(directory)
  return lacksIt ? [{ kind: 'read', path: join(directory, '.git'), why: 'git' }] : []
}

const CONNECTS =
  /\burlopen\(|\b(?:requests|httpx|axios|https?)\.(?:get|post|put|request)\(|(?<![.\w])fetch\(|^\s*(?:curl|wget) /m

/** The network and the variables that a script's text uses. It may well work without them. */
export function othersNeededBy({ skill }: Access, { path }: Script): Need[] {
  const source = sourceOf(path)
  const names = variablesIn(source).filter((name) => !isProvided(name) && !skill.permissions.env.includes(name))
  return [
    ...(CONNECTS.test(source) && !skill.permissions.network.enabled ? [{ kind: 'network' as const }] : []),
    ...names.map((name) => ({ kind: 'env' as const, name })),
  ]
}

/** The arguments that name a file which is there, and which the script cannot see. */
export function neededByArguments(access: Access, args: readonly string[]): Need[] {
  const paths = args.filter((arg) => arg.length < 1000 && /\w[./]|\/\w/.test(arg) && FILE_NAME.test(arg))
  return paths.flatMap((arg) => toRead(access, locate(access.location.directory, arg)))
}

const READ_ONLY = /Read-only file system|EROFS|EBUSY|resource busy/i
const DENIED = /Operation not permitted|EPERM/i
const MISSING =
  /No such file|ENOENT|not found|does not exist|doesn't exist|there is no|cannot (open|access|find)|不存在|找不到/i
const OFFLINE =
  /ECONNREFUSED|Connection refused|ENETUNREACH|is unreachable|EAI_AGAIN|\bENOTFOUND|name resolution|not resolve|fetch failed|nodename nor|service not known/i
const NO_INDEX =
  /\bindex(: |['"]).*(smaller than expected|open failed|Permission denied|not permitted)|index file (smaller|open failed)/
export const NO_PACKAGE: RegExp = /Cannot find (?:package|module) '([@\w][^']*)'/
const PATH_WORD = /'([^'\n]{1,500})'|"([^"\n]{1,500})"|‘([^’\n]{1,500})’|([^\s'"‘’:,()[\]{}]{1,500})/g

/** The `node_modules` in which Node would find a package for a skill, were nothing hidden. */
export function packagesWith(name: string, skillFolder: string): string | undefined {
  return ancestry(skillFolder)
    .map((folder) => join(folder, 'node_modules'))
    .find((folder) => existsSync(join(folder, name)))
}

/** What the errors that a script printed say it lacked. */
export function neededByErrors(access: Access, errors: string): Need[] {
  const { location, skill } = access
  const lines = errors.split('\n').map((line) => line.slice(0, 2000))
  const paths = lines.flatMap((line) => {
    if (![READ_ONLY, DENIED, MISSING].some((form) => form.test(line))) return []
    return pathsIn(line).flatMap((written) => neededFor(access, locate(location.directory, written), line))
  })
  const name = NO_PACKAGE.exec(errors)?.[1]
  const packages = name && packagesWith(name, skill.folder)
  return [
    ...paths,
    ...(NO_INDEX.test(errors) ? checkoutNeed(access) : []),
    ...(/not a git repository/i.test(errors) ? historyNeed(access) : []),
    ...(packages ? toRead(access, packages) : []),
    ...(OFFLINE.test(errors) && !skill.permissions.network.enabled ? [{ kind: 'network' as const }] : []),
  ]
}

/** The quoted texts of a line, or else its words that look like paths, or else the word before the cause, as `cat` puts it. */
function pathsIn(line: string): string[] {
  const words = [...line.replace(/^\s*\{.*?"error":\s*"|"\s*\}\s*$/g, '').matchAll(PATH_WORD)]
  const quoted = words.flatMap(([, ...groups]) => groups.slice(0, 3).find(Boolean) ?? [])
  // Node repeats the error's code in quotes, and a rename names its target last.
  if (quoted.length > 0) return quoted.filter((word) => !/^E[A-Z]+$/.test(word)).slice(READ_ONLY.test(line) ? -1 : 0)
  const named = /: ([^:]+): (?:No such|Read-only|Operation not)/.exec(line)?.[1]
  return named ? [named] : words.map(([word]) => word.replace(/\.$/, '')).filter((word) => /\w[./]\w|^\.\//.test(word))
}

function neededFor(access: Access, path: string, line: string): Need[] {
  if (path.includes('\0') || path.split('/').some((part) => Buffer.byteLength(part) > 255)) return []
  const git = access.grants.repositories.find(({ commonDir }) => isWithin(commonDir, path))
  const isWrite = READ_ONLY.test(line) || (DENIED.test(line) && (canRead(access, path) || !existsSync(path)))
  if (isWrite && git) return toWrite(access, git.commonDir).map(() => ({ kind: 'write', path: join(git.top, '.git') }))
  // A file that is granted alone cannot be replaced by a rename.
  if (isWrite) return toWrite(access, /EBUSY|resource busy/i.test(line) ? dirname(path) : path)
  if (existsSync(path)) return toRead(access, path)
  // The file is new, or gone, and its folder is hidden.
  const folder = dirname(path)
  const isHidden =
    extname(path) && folder !== access.location.directory && statSync(folder, { throwIfNoEntry: false })?.isDirectory()
  return isHidden ? toRead(access, folder) : []
}
