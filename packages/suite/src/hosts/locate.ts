import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { DSH_BIN, DSH_VERSION, installHost, writeFiles } from '@dsh-lean/testkit'
import which from 'which'
import { stringify } from 'yaml'
import { run } from '../run.ts'

const PACKAGE = '@deepseek-ai/dsh'

export interface Dsh {
  version: string
  /** Its entry script. */
  bin: string
}

function packageAt(folder: string): Dsh | undefined {
  const path = join(folder, 'package.json')
  if (!existsSync(path)) return undefined
  const manifest = JSON.parse(readFileSync(path, 'utf8')) as { name?: string; version: string; bin: { dsh: string } }
  if (manifest.name !== PACKAGE) return undefined
  const bin = join(folder, manifest.bin.dsh)
  if (!existsSync(bin)) throw new Error(`${bin} is missing. Build or reinstall DSH first.`)
  return { version: manifest.version, bin: realpathSync(bin) }
}

/** The package itself, a project or prefix that has it installed, or a checkout of DSH. */
function packageIn(folder: string): Dsh | undefined {
  const places = ['.', `node_modules/${PACKAGE}`, `lib/node_modules/${PACKAGE}`, 'apps/cli']
  return places.map((place) => packageAt(join(folder, place))).find(Boolean)
}

const MAX_SHIM_BYTES = 64 * 1024
/** A shim names the entry script from its own folder, or in full. */
const SHIM_TARGET = /(\$basedir\w*|%~?dp0%?)?((?:[A-Z]:)?\/[^$%"'\n]*@deepseek-ai\/dsh)\/\S*\.js/

/** The entry script, a link to it, or the shell or `.cmd` shim that a package manager writes. */
function packageBehind(file: string): Dsh | undefined {
  const text = statSync(file).size <= MAX_SHIM_BYTES ? readFileSync(file, 'utf8') : ''
  const [, ownFolder, target] = SHIM_TARGET.exec(text.replaceAll('\\', '/').replace(/(\$basedir\w*)["']+/g, '$1')) ?? []
  if (target === undefined) return packageAt(dirname(dirname(file)))
  return packageAt(ownFolder ? join(dirname(file), target) : target)
}

/** The host's native parts, which pnpm builds only when told to. */
const ALLOW_BUILDS = { '@deepseek-ai/dsh-subprocess-local': true, koffi: true, 'node-pty': true }

async function install(range: string, folder: string): Promise<Dsh | undefined> {
  writeFiles(folder, {
    'package.json': JSON.stringify({ private: true, dependencies: { [PACKAGE]: range } }),
    'pnpm-workspace.yaml': stringify({ allowBuilds: ALLOW_BUILDS, strictDepBuilds: false, minimumReleaseAge: 0 }),
  })
  await run(folder, ['pnpm', 'install', '--no-frozen-lockfile', '--loglevel=error'])
  return packageIn(folder)
}

function atPath(path: string): Dsh {
  const real = realpathSync(path)
  const found = statSync(real).isDirectory() ? packageIn(real) : packageBehind(real)
  if (found) return found
  throw new Error(`${path} is not the ${PACKAGE} package, its executable, or a folder that has it installed.`)
}

/** The user's own `dsh`, if they have one. */
export function onPath(): Dsh | undefined {
  const path = which.sync('dsh', { nothrow: true })
  return path === null ? undefined : atPath(path)
}

export async function testedHost(): Promise<Dsh> {
  await installHost()
  return { version: DSH_VERSION, bin: DSH_BIN }
}

export function isSupported({ version }: Pick<Dsh, 'version'>): boolean {
  return !/^0\.(1\.|2\.0\b)/.test(version)
}

/** Finds the DSH that `target` names from `cwd`. A version, tag or npm spec is installed into `scratch`. */
export async function locate(target: string, cwd: string, scratch: string): Promise<Dsh> {
  const typed = resolve(cwd, target)
  if (existsSync(typed)) return atPath(typed)
  if (target === 'tested') return testedHost()
  const own = target === 'dsh' && onPath()
  if (own) return own
  if (target === 'dsh') throw new Error('There is no dsh on the PATH.')
  const range = target === PACKAGE ? 'latest' : target.replace(`${PACKAGE}@`, '')
  if (/[\\/:]/.test(range)) throw new Error(`${typed} does not exist, and "${target}" is no version of ${PACKAGE}.`)
  const installed = await install(range, scratch)
  if (!installed) throw new Error(`"${target}" did not install ${PACKAGE}.`)
  return installed
}
