import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { homedir, tmpdir } from 'node:os'
import { fileURLToPath } from 'node:url'
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime'
import { causeOf, isWithin, realPath } from '@dsh-lean/core/internal'
import { type Command, type Exit, runProcess } from '../run/process.ts'
import { sealMounts } from './bubblewrap.ts'
import { SYSTEM_PATHS } from './system-paths.ts'

export interface Confinement {
  read: string[]
  write: string[]
  /** Stay read-only inside a write grant. */
  guarded: string[]
  network: boolean
}

/** The library opens these to every command. Called a credential, a path stays shut. */
const SHARED_SCRATCH = ['/tmp/claude', '/private/tmp/claude']

/** Runs a command that can read the system's programs and what `confinement` lists, and nothing else. */
export async function runConfined(
  { argv, cwd, env }: Command,
  confinement: Confinement,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<Exit> {
  const sandbox = await loadSandbox()
  // The library takes a shell line. The words travel in variables, so no shell ever reads them as code.
  const words = Object.fromEntries(argv.map((word, index) => [`SKILL_WORD_${index}`, word]))
  const names = Object.keys(words)
  const line = `set -- ${names.map((name) => `"$${name}"`).join(' ')}; unset ${names.join(' ')}; exec "$@"`

  const wrapped = await sandbox.wrapWithSandbox(line, '/bin/sh', policyFor(confinement, cwd), signal)
  try {
    const { parse } = await import('shell-quote')
    const launcher = parse(wrapped).filter((word) => typeof word === 'string')
    const sealed = process.platform === 'linux' ? sealMounts(launcher, cwd) : launcher
    return await runProcess({ argv: sealed, cwd, env: { ...env, ...words } }, timeoutMs, signal)
  } finally {
    sandbox.cleanupAfterCommand()
  }
}

function policyFor({ read, write, guarded, network }: Confinement, workspace: string): Partial<SandboxRuntimeConfig> {
  const literal = (paths: string[]) =>
    [...new Set(paths)].filter(existsSync).map((path) => ({ path, literal: true as const }))
  const helpers = fileURLToPath(new URL('../vendor/seccomp', import.meta.resolve('@anthropic-ai/sandbox-runtime')))
  // Either may lie in a system folder, as /usr/src/app does.
  const personal = [workspace, realPath(homedir())].filter(
    (folder) =>
      SYSTEM_PATHS.some((system) => isWithin(system, folder)) &&
      ![...read, ...write].some((open) => isWithin(open, folder)),
  )
  return {
    filesystem: {
      denyRead: literal(['/', ...personal]),
      allowRead: literal([...SYSTEM_PATHS, helpers, ...read, ...write]),
      allowWrite: literal(write.filter((open) => !guarded.some((path) => isWithin(path, open)))),
      denyWrite: literal([...guarded.filter((path) => write.some((open) => isWithin(open, path))), ...SHARED_SCRATCH]),
    },
    credentials: { files: SHARED_SCRATCH.filter(existsSync).map((path) => ({ path, mode: 'deny' })) },
    // With no list of domains the network is left alone. With an empty one, and no proxy started, there is none.
    ...(!network && { network: { allowedDomains: [], deniedDomains: [] } }),
  }
}

async function loadSandbox() {
  // The host empties the module cache when a plugin is switched off. Node then half-loads node-forge if it is imported
  // again, but not if it is required.
  createRequire(import.meta.resolve('@anthropic-ai/sandbox-runtime'))('node-forge')
  const { SandboxManager } = await import('@anthropic-ai/sandbox-runtime')
  if (!SandboxManager.getConfig()) {
    // Before each command it would search the host's working directory, which is not the session's, for files to guard.
    const filesystem = { denyRead: [], allowWrite: [], denyWrite: [] }
    const network = {} as SandboxRuntimeConfig['network']
    SandboxManager.updateConfig({ filesystem, network, ripgrep: { command: 'true' } })
  }
  return SandboxManager
}

const TRIAL_MS = 20_000
let hasWorked = false

/** Why scripts cannot be confined on this machine, found by trying; `undefined` if they can. */
export async function sandboxFault(): Promise<string | undefined> {
  if (hasWorked) return undefined
  if (process.platform !== 'linux' && process.platform !== 'darwin')
    return `there is no sandbox for ${process.platform}`
  const trial = { argv: ['/usr/bin/env'], cwd: realPath(tmpdir()), env: { PATH: process.env.PATH } }
  try {
    const exit = await runConfined(trial, { read: [], write: [], guarded: [], network: false }, TRIAL_MS)
    hasWorked = exit.failure === undefined
    return exit.failure && (exit.stderr.trim() || exit.failure)
  } catch (error) {
    return causeOf(error).includes('bwrap ENOENT') ? 'bubblewrap is not installed' : causeOf(error)
  }
}
