import { mkdtempSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime'
import { realPath, type Text, textOfError } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import type { PrivateFolders } from '../run/environment.ts'
import { type Command, type Exit, findProgram, runProcess } from '../run/process.ts'
import { withMounts } from './bubblewrap.ts'
import { seatbeltFiles, withRules } from './seatbelt.ts'

export interface Confinement extends PrivateFolders {
  /** These may pass through links, which are then followed inside the sandbox too. */
  read: string[]
  write: string[]
  /** Stay read-only inside a write grant. */
  guarded: string[]
  /** Files that cannot be opened, though their folder can be read. */
  hidden: string[]
  network: boolean
}

const LIBRARY = '@anthropic-ai/sandbox-runtime'

/** Runs a command that can read the system's programs and what `confinement` lists, and nothing else. */
export async function runConfined(
  command: Command,
  confinement: Confinement,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<Exit> {
  return runProcess(await confine(command, confinement), timeoutMs, signal)
}

/** The command that starts `argv` inside this system's sandbox. */
export async function confine({ argv, cwd, env }: Command, confinement: Confinement): Promise<Command> {
  const [sandbox, { parse }] = await Promise.all([loadSandbox(), import('shell-quote')])
  // The library takes a shell line. The words travel in variables, so no shell ever reads them as code.
  const words = Object.fromEntries(argv.map((word, index) => [`SKILL_WORD_${index}`, word]))
  const names = Object.keys(words)
  const line = `set -- ${names.map((name) => `"$${name}"`).join(' ')}; unset ${names.join(' ')}; exec "$@"`

  const isLinux = process.platform === 'linux'
  const wrapped = await sandbox.wrapWithSandbox(line, '/bin/sh', {
    filesystem: isLinux ? NO_FILES : seatbeltFiles(confinement, cwd),
    // With no list of domains the network is left alone. With an empty one, and no proxy started, there is none.
    ...(!confinement.network && { network: { allowedDomains: [], deniedDomains: [] } }),
  })
  sandbox.cleanupAfterCommand()
  const launcher = parse(wrapped).filter((word) => typeof word === 'string')
  const seccompHelper = fileURLToPath(new URL('../vendor/seccomp', import.meta.resolve(LIBRARY)))
  const confined = isLinux
    ? withMounts(launcher, { ...confinement, read: [...confinement.read, seccompHelper] }, cwd)
    : withRules(launcher, confinement)
  return { argv: confined, cwd, env: { ...env, ...words } }
}

const NO_FILES = { denyRead: [], allowWrite: [], denyWrite: [] }

async function loadSandbox() {
  // The host may empty the module cache when a plugin is switched off. Node then half-loads node-forge if it is
  // imported again, but not if it is required.
  createRequire(import.meta.resolve(LIBRARY))('node-forge')
  const { SandboxManager } = await import('@anthropic-ai/sandbox-runtime')
  if (!SandboxManager.getConfig()) {
    // Before each command it would search the host's working directory, which is not the session's, for files to guard.
    const network = {} as SandboxRuntimeConfig['network']
    SandboxManager.updateConfig({ filesystem: NO_FILES, network, ripgrep: { command: 'true' } })
  }
  return SandboxManager
}

const TRIAL_MS = 20_000
let hasWorked = false

/** Why scripts cannot be confined on this machine, found by trying; `undefined` if they can. */
export async function sandboxFault(): Promise<Text | undefined> {
  if (hasWorked) return undefined
  if (process.platform !== 'linux' && process.platform !== 'darwin') return messages.noSandboxFor(process.platform)
  if (process.platform === 'linux' && !(await findProgram('bwrap'))) return messages.noBubblewrap
  const temp = realPath(mkdtempSync(join(tmpdir(), 'skill-trial-')))
  try {
    const nothing = { read: [], write: [], guarded: [], hidden: [], network: false, temp, cache: temp }
    const exit = await runConfined(
      { argv: ['/bin/sh', '-c', ':'], cwd: temp, env: { PATH: process.env.PATH } },
      nothing,
      TRIAL_MS,
    )
    hasWorked = exit.failure === undefined
    return exit.failure && (exit.stderr.trim() || exit.failure)
  } catch (error) {
    return textOfError(error)
  } finally {
    rmSync(temp, { recursive: true })
  }
}
