import { type ChildProcess, execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { delimiter, isAbsolute } from 'node:path'
import { type Text, UserError } from '@dsh-lean/core/internal'
import { MAX_CAPTURED_BYTES } from '../config.ts'
import { messages } from '../locales/index.ts'

export interface Command {
  argv: string[]
  cwd: string
  env: NodeJS.ProcessEnv
}

export interface Exit {
  stdout: string
  stderr: string
  /** Absent when it exited with 0. */
  failure?: Text
}

/** The host's PATH less its relative entries, which would let a project supply programs, the sandbox's own among them. */
export function searchPath(): string {
  return (process.env.PATH ?? '').split(delimiter).filter(isAbsolute).join(delimiter)
}

export async function findProgram(name: string): Promise<string | undefined> {
  const { default: which } = await import('which')
  return which.sync(name, { path: searchPath(), nothrow: true }) ?? undefined
}

/** Runs a command to its end, and leaves nothing that it started running. Rejects when `signal` aborts. */
export async function runProcess({ argv, cwd, env }: Command, timeoutMs: number, signal?: AbortSignal): Promise<Exit> {
  const [name = '', ...args] = argv
  // The script's own PATH may begin in a `.venv`, which must not supply the sandbox.
  const program = isAbsolute(name) ? name : await findProgram(name)
  if (!program) throw new UserError(messages.notInstalled(name))
  signal?.throwIfAborted()
  const child = spawn(program, args, {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: !IS_WINDOWS,
    windowsHide: true,
  })

  let stoppedBecause: Text | undefined
  function stop(cause: Text) {
    stoppedBecause ??= cause
    killTree(child)
    child.stdout.destroy()
    child.stderr.destroy()
  }

  const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] }
  let bytes = 0
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].on('data', (chunk: Buffer) => {
      bytes += chunk.length
      if (bytes > MAX_CAPTURED_BYTES) stop(messages.tooMuchOutput)
      else output[stream].push(chunk)
    })
  }
  // A process left in the background would hold the pipes open.
  child.once('exit', () => killTree(child))
  const cancel = () => stop('')
  signal?.addEventListener('abort', cancel)
  const timer = setTimeout(() => stop(messages.timedOut(timeoutMs)), timeoutMs)
  try {
    await once(child, 'close')
  } finally {
    clearTimeout(timer)
    signal?.removeEventListener('abort', cancel)
  }
  signal?.throwIfAborted()

  const ending = child.signalCode ? messages.killedBy(child.signalCode) : messages.exitCode(child.exitCode ?? -1)
  const text = (chunks: Buffer[]) => new TextDecoder().decode(Buffer.concat(chunks))
  return {
    stdout: text(output.stdout),
    stderr: text(output.stderr),
    failure: stoppedBecause ?? (child.exitCode === 0 ? undefined : ending),
  }
}

const IS_WINDOWS = process.platform === 'win32'

function killTree({ pid, exitCode }: ChildProcess): void {
  if (pid === undefined) return
  if (IS_WINDOWS) {
    if (exitCode === null) execFile('taskkill', ['/pid', String(pid), '/t', '/f'], () => {})
    return
  }
  try {
    process.kill(-pid, 'SIGKILL')
  } catch {
    // The group has ended already.
  }
}
