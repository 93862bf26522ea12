import { existsSync } from 'node:fs'
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime'
import { realPath } from '@dsh-lean/core/internal'
import { covers } from '../run/grants.ts'
import type { Confinement } from './confine.ts'
import { personalFolders, SYSTEM_PATHS } from './system-paths.ts'

/** The library opens these to every command, whether or not they exist yet. */
const SHARED_SCRATCH = ['/tmp/claude', '/private/tmp/claude']

/** Where macOS keeps the certificates that it trusts. */
const TRUST_STORES = ['/Library/Keychains/System.keychain', '/private/var/db/mds']
/** The services that check a certificate and tell the network's settings. The library's profile denies them. */
const NETWORK_SERVICES = [
  'com.apple.trustd',
  'com.apple.trustd.agent',
  'com.apple.ocspd',
  'com.apple.networkd',
  'com.apple.SystemConfiguration.configd',
  'com.apple.SystemConfiguration.DNSConfiguration',
]

const literal = (paths: string[]) => [...new Set(paths)].map((path) => ({ path, literal: true as const }))

/** The files that the library opens to a command on macOS. */
export function seatbeltFiles(confinement: Confinement, cwd: string): SandboxRuntimeConfig['filesystem'] {
  const { read, write, guarded, temp, cache, network } = confinement
  const readable = [...SYSTEM_PATHS, ...read, ...write, temp, cache, ...(network ? TRUST_STORES : [])].filter(
    existsSync,
  )
  return {
    denyRead: literal(['/', ...personalFolders(cwd, [...read, ...write])]),
    allowRead: literal([...readable, ...readable.map(realPath)]),
    allowWrite: literal([...write, temp, cache]),
    denyWrite: literal(guarded.filter((path) => covers(write, path))),
  }
}

/** The library's command line for `sandbox-exec`, with rules after its own. In a profile the last rule that matches wins. */
export function withRules(argv: readonly string[], { hidden, temp, cache, network }: Confinement): string[] {
  const at = argv.indexOf('/usr/bin/sandbox-exec') + 2
  if (argv[at - 1] !== '-p') throw new Error('the sandbox library gave a command of an unknown form')
  const filters = (kind: string, values: string[]) =>
    values.map((value) => `(${kind} ${JSON.stringify(value)})`).join(' ')
  const rules = [
    `(deny file-read* file-write* ${filters('subpath', [...SHARED_SCRATCH, ...hidden])})`,
    `(allow file-read* file-write* ${filters('subpath', [temp, cache])})`,
    ...(network ? [`(allow mach-lookup ${filters('global-name', NETWORK_SERVICES)})`] : []),
  ]
  return argv
    .with(at, [argv[at], ...rules].join('\n'))
    .map((word) => (word.startsWith('TMPDIR=') ? `TMPDIR=${temp}` : word))
}
