// Starts the real host for one arm, set up in the same way for every arm.
import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { causeOf } from '@dsh-lean/core/internal'
import { createHome, type Home, startHost } from '@dsh-lean/testkit'
import { type Arm, SWITCH_ON } from '../arms.ts'
import { type Endpoint, PASS_VARIABLE, type Relay, rowConfig } from '../endpoint.ts'
import type { SupervisorConfig, SupervisorMethods } from './supervisor.ts'

export interface ArmHost extends AsyncDisposable {
  home: Home
  supervisor: SupervisorMethods
  /** Calls a method of the host's web API. What it returns, like all from the supervisor, never holds the key. */
  call<Value>(method: string, request: object): Promise<Value>
  openSession(cwd: string): Promise<string>
  command(sessionId: string, line: string): Promise<void>
  /** Runs an ES module in `workspace`, in the host's sandbox. Returns why it failed, if it did. */
  runConfined(code: string, workspace: string): Promise<string | undefined>
}

/** The sandbox lets the model write anywhere in /tmp, where it could change the config of a host that lived there. */
const OUTSIDE_THE_SANDBOX = '/var/tmp'

const DISABLED_ROWS = [
  // These upload the session's log and the list of plugins with each request.
  'session-log-deepseek',
  'plugin-package-inventory-deepseek',
  // A title would cost a request that is no part of the task.
  'session-title-llm',
]

/** The model's commands inherit the host's environment, so it gets no more of the user's than this. */
const INHERITED = /^(PATH|LANG|LC_\w+|TZ|SHELL)$/

const CHECK_TIMEOUT_MS = 20_000

export function removeFolder(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 5 })
  } catch {
    // The model can make a folder that cannot be emptied, which is no reason to lose a result.
  }
}

export async function startArm(arm: Arm, endpoint: Endpoint, relay: Relay): Promise<ArmHost> {
  await using cleanUp = new AsyncDisposableStack()
  const root = realpathSync(mkdtempSync(join(OUTSIDE_THE_SANDBOX, 'dsh-eval-')))
  cleanUp.defer(() => removeFolder(root))

  const switches = arm.plugins.flatMap((plugin) => SWITCH_ON[plugin] ?? [])
  const config: SupervisorConfig = { endpoint: new URL(endpoint.baseUrl).origin, relay: relay.origin }
  const home = await createHome({ root, plugins: arm.plugins })
  home.patch({
    rows: [{ id: 'eval-supervisor', name: new URL('supervisor.ts', import.meta.url), config }],
    config: Object.assign(rowConfig(endpoint), ...switches.map((on) => on.config)) as Record<string, unknown>,
    disable: DISABLED_ROWS,
  })

  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name)))
  const own = Object.entries(home.env(relay.origin)).filter(([name, value]) => process.env[name] !== value)
  const env = { ...inherited, ...Object.fromEntries(own), TMPDIR: join(root, 'tmp'), [PASS_VARIABLE]: relay.pass }
  mkdirSync(env.TMPDIR)
  const host = await startHost(home, { ...env, DSH_TELEMETRY_DISABLED: '1', DSH_TELEMETRY_MODE: 'DISABLED' })
  cleanUp.defer(() => host.stop())

  async function rpc<Value>(method: string, payload?: object): Promise<Value> {
    return JSON.parse(relay.redact(JSON.stringify((await host.api.rpc(method, payload)) ?? null))) as Value
  }
  const call = <Value>(method: string, request: object) => rpc<Value>(method, { args: { request } })
  const openSession = async (cwd: string) => (await call<{ sessionId: string }>('session/create', { cwd })).sessionId
  const supervisor: SupervisorMethods = {
    open: (args) => rpc('eval/open', args),
    poll: () => rpc('eval/poll'),
    close: () => rpc('eval/close'),
    confine: (args) => rpc('eval/confine', args),
  }

  async function command(agentId: string, line: string) {
    const args = { agentId, line, submittedAttachments: [] }
    const done = await rpc<{ result: { kind: string; text?: string } } | null>('commands/execute', { args })
    if (done?.result.kind === 'success') return
    throw new Error(`${line} failed in the arm ${arm.name}: ${done?.result.text ?? host.complaints().join('\n')}`)
  }

  async function runConfined(code: string, workspace: string) {
    // Code that exits early with status 0 has not passed.
    const proof = randomUUID()
    const argv = [process.execPath, '--input-type=module']
    const [file = '', ...args] = await supervisor.confine({ argv, workspace })
    const options = { cwd: workspace, env: inherited, timeout: CHECK_TIMEOUT_MS, killSignal: 'SIGKILL' as const }
    return new Promise<string | undefined>((resolve) => {
      const child = execFile(file, args, options, (error, stdout, stderr) => {
        const cause =
          /^\w*Error\b[^]*?(?=\n +at )/m.exec(stderr)?.[0] ?? (stderr.trim() || 'the code did not run to its end')
        resolve(!error && stdout.includes(proof) ? undefined : relay.redact(cause))
      })
      child.stdin?.on('error', () => {}).end(`${code}\nconsole.log('${proof}')\nprocess.exit()`)
    })
  }

  const fault = await runConfined('', home.workspace).catch(causeOf)
  if (fault) throw new Error(`The host's sandbox does not start. On Linux it needs bubblewrap. ${fault}`)
  for (const on of switches) if (on.command) await command(await openSession(home.workspace), on.command)

  const owned = cleanUp.move()
  const dispose = () => owned.disposeAsync()
  return { home, supervisor, call, openSession, command, runConfined, [Symbol.asyncDispose]: dispose }
}
