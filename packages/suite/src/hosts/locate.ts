import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { DSH_BIN, REPO_ROOT, writeFiles } from '@dsh-lean/testkit'
import which from 'which'
import { parse, stringify } from 'yaml'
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
const SHIM_TARGET = /(?:\$basedir\w*|%~?dp0%?)([^$%\n]*@deepseek-ai\/dsh)\/\S*\.js/

/** The entry script, a link to it, or the shell or `.cmd` shim that a package manager writes. */
function packageBehind(file: string): Dsh | undefined {
  const text = statSync(file).size <= MAX_SHIM_BYTES ? readFileSync(file, 'utf8') : ''
  const shimmed = SHIM_TARGET.exec(text.replace(/["']/g, '').replaceAll('\\', '/'))?.[1]
  return packageAt(shimmed ? join(dirname(file), shimmed) : dirname(dirname(file)))
}

async function install(range: string, folder: string): Promise<Dsh | undefined> {
  const workspace = parse(readFileSync(join(REPO_ROOT, 'pnpm-workspace.yaml'), 'utf8')) as Record<string, unknown>
  // The pins of this repository fit its own DSH and no other.
  const overrides = range === packageBehind(DSH_BIN)?.version ? workspace.overrides : {}
  writeFiles(folder, {
    'package.json': JSON.stringify({ private: true, dependencies: { [PACKAGE]: range } }),
    'pnpm-workspace.yaml': stringify({ allowBuilds: workspace.allowBuilds, strictDepBuilds: false, overrides }),
  })
  await run(folder, ['pnpm', 'install', '--no-frozen-lockfile', '--loglevel=error'])
  return packageIn(folder)
}

/** Finds the DSH that `target` names from `cwd`. A version, tag or npm spec is installed into `scratch`. */
export async function locate(target: string, cwd: string, scratch: string): Promise<Dsh> {
  const typed = resolve(cwd, target)
  const path = existsSync(typed) ? typed : target === 'dsh' ? which.sync(target, { nothrow: true }) : null
  if (path) {
    const real = realpathSync(path)
    const found = statSync(real).isDirectory() ? packageIn(real) : packageBehind(real)
    if (found) return found
    throw new Error(`${path} is not the ${PACKAGE} package, its executable, or a folder that has it installed.`)
  }
  if (target === 'dsh') throw new Error('There is no dsh on the PATH.')
  const range = target === PACKAGE ? 'latest' : target.replace(`${PACKAGE}@`, '')
  if (/[\\/:]/.test(range)) throw new Error(`${typed} does not exist, and "${target}" is no version of ${PACKAGE}.`)
  const installed = await install(range, scratch)
  if (!installed) throw new Error(`"${target}" did not install ${PACKAGE}.`)
  return installed
}
