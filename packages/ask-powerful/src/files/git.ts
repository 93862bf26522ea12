import type {} from '@deepseek-ai/dsh-subprocess'
import { type Context, UserError } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'

const TIMEOUT_MS = 10_000
const BLOB = 'blob\n'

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
): Promise<Buffer> {
  const subprocess = ctx.get('subprocess')
  const git = await subprocess?.resolveExecutable('git').catch(() => undefined)
  if (!subprocess || git === undefined) throw new UserError(messages.noGit)

  const { done, stdout, collected } = subprocess.spawn({
    argv: [git, ...args],
    cwd: folder,
    // A partial clone fetches what it lacks, with a transport program that the repository may name.
    env: { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' },
    stdio: { stdin: { data: input }, stdout: 'pipe', stderr: { maxBytes: 4096 } },
    graceMs: 1000,
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
  })
  const chunks: Buffer[] = []
  let size = 0
  // Bytes, since a committed file may be UTF-16.
  for await (const chunk of (stdout ?? []) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) <= maxBytes) chunks.push(chunk)
  }
  if ((await done).exitCode !== 0) {
    const [complaint = ''] = (collected.stderr?.readFrom(0).text ?? '').replace(/^fatal: /, '').split('\n')
    throw new UserError('git: ', complaint || messages.gitTimedOut)
  }
  if (size > maxBytes) throw new UserError(messages.tooLarge)
  return Buffer.concat(chunks)
}

/**
 * A file's bytes at HEAD. `git diff` would run the repository's diff drivers, clean filters and file monitor.
 * `cat-file` reads neither the index nor the work tree, and so runs none of them.
 */
export async function readCommitted(ctx: Context, name: string, run: Run): Promise<Uint8Array | undefined> {
  const output = await runGit(ctx, ['cat-file', '--batch=%(objecttype)'], { ...run, input: `HEAD:./${name}\n` })
  return output.toString('latin1', 0, BLOB.length) === BLOB ? output.subarray(BLOB.length, -1) : undefined
}

/** The same folder in each worktree of its repository. */
export async function inEachWorktree(ctx: Context, run: Run): Promise<string[]> {
  const [list, prefix] = await Promise.all([
    runGit(ctx, ['worktree', 'list', '--porcelain'], run),
    runGit(ctx, ['rev-parse', '--show-prefix'], run),
  ])
  return [...String(list).matchAll(/^worktree (.+)\nHEAD /gm)].map(
    ([, top]) => `${top}/${String(prefix).replace(/\n$/, '')}`,
  )
}
