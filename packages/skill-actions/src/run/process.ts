import { type ChildProcess, execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { MAX_CAPTURED_BYTES } from '../config.ts'

export interface Command {
  argv: string[]
  cwd: string
  env: NodeJS.ProcessEnv
}

export interface Exit {
  stdout: string
  stderr: string
  /** Absent when it exited with 0. */
  failure?: string
}

/** Runs a command to its end, and leaves nothing that it started running. Rejects when `signal` aborts. */
export async function runProcess({ argv, cwd, env }: Command, timeoutMs: number, signal?: AbortSignal): Promise<Exit> {
  signal?.throwIfAborted()
  const [program = '', ...args] = argv
  const child = spawn(program, args, {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: !IS_WINDOWS,
    windowsHide: true,
  })

  let stoppedBecause: string | undefined
  function stop(cause: string) {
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
      if (bytes > MAX_CAPTURED_BYTES) stop('it was stopped after 8 MiB of output')
      else output[stream].push(chunk)
    })
  }
  // A process left in the background would hold the pipes open.
  child.once('exit', () => killTree(child))
  const cancel = () => stop('it was cancelled')
  signal?.addEventListener('abort', cancel)
  const timer = setTimeout(() => stop(`it timed out after ${timeoutMs} ms`), timeoutMs)
  try {
    await once(child, 'close')
  } finally {
    clearTimeout(timer)
    signal?.removeEventListener('abort', cancel)
  }
  signal?.throwIfAborted()

  const ending = child.signalCode ? `it was killed by ${child.signalCode}` : `exit code ${child.exitCode}`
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
