import type {} from '@deepseek-ai/dsh-subprocess'
import { type Context, UserError } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'

const TIMEOUT_MS = 10_000

interface Run {
  folder: string
  signal: AbortSignal
  input?: string
  maxBytes?: number
}

async function runGit(
  ctx: Context,
  args: string[],
  { folder, signal, input = '', maxBytes = 2 ** 20 }: Run,
): Promise<string> {
  const subprocess = ctx.get('subprocess')
  const git = await subprocess?.resolveExecutable('git').catch(() => undefined)
  if (!subprocess || git === undefined) throw new UserError(messages.noGit)

  const { done, collected } = subprocess.spawn({
    argv: [git, ...args],
    cwd: folder,
    // A partial clone fetches what it lacks, with a transport program that the repository may name.
    env: { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' },
    stdio: { stdin: { data: input }, stdout: { maxBytes }, stderr: { maxBytes: 4096 } },
    graceMs: 1000,
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
  })
  const { exitCode } = await done
  const output = collected.stdout?.readFrom(0)
  if (exitCode !== 0 || !output) {
    const [complaint = ''] = (collected.stderr?.readFrom(0).text ?? '').replace(/^fatal: /, '').split('\n')
    throw new UserError('git: ', complaint || messages.gitTimedOut)
  }
  if (output.lossy) throw new UserError(messages.tooLarge)
  return output.text
}

/**
 * A file's text at HEAD. `git diff` would run the repository's diff drivers, clean filters and file monitor.
 * `cat-file` reads neither the index nor the work tree, and so runs none of them.
 */
export async function readCommitted(ctx: Context, name: string, run: Run): Promise<string | undefined> {
  const output = await runGit(ctx, ['cat-file', '--batch=%(objecttype)'], { ...run, input: `HEAD:./${name}\n` })
  return /^blob\n\ufeff?([^]*)\n$/.exec(output)?.[1]
}

/** The same folder in each worktree of its repository. */
export async function inEachWorktree(ctx: Context, run: Run): Promise<string[]> {
  const [list, prefix] = await Promise.all([
    runGit(ctx, ['worktree', 'list', '--porcelain'], run),
    runGit(ctx, ['rev-parse', '--show-prefix'], run),
  ])
  return [...list.matchAll(/^worktree (.+)\nHEAD /gm)].map(([, top]) => `${top}/${prefix.replace(/\n$/, '')}`)
}
