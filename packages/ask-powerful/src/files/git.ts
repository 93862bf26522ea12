import type {} from '@deepseek-ai/dsh-subprocess'
import { type Context, t, type Text, UserError } from '@dsh-lean/core/internal'

export const TOO_LARGE: Text = t('too large to compare', '文件太大，无法比较')
const NO_GIT = t('git is not available', 'git 不可用')
const TIMEOUT_MS = 10_000

/**
 * A file's text at HEAD. `git diff` would run the repository's diff drivers, clean filters and file monitor.
 * `cat-file` reads neither the index nor the work tree, and so runs none of them.
 */
export async function readCommitted(
  ctx: Context,
  { folder, name, maxBytes, signal }: { folder: string; name: string; maxBytes: number; signal: AbortSignal },
): Promise<string | undefined> {
  const subprocess = ctx.get('subprocess')
  const git = await subprocess?.resolveExecutable('git').catch(() => undefined)
  if (!subprocess || git === undefined) throw new UserError(NO_GIT)

  const { done, collected } = subprocess.spawn({
    argv: [git, 'cat-file', '--batch=%(objecttype)'],
    cwd: folder,
    // A partial clone fetches what it lacks, with a transport program that the repository may name.
    env: { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' },
    stdio: { stdin: { data: `HEAD:./${name}\n` }, stdout: { maxBytes }, stderr: { maxBytes: 4096 } },
    graceMs: 1000,
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
  })
  const { exitCode } = await done
  const output = collected.stdout?.readFrom(0)
  if (exitCode !== 0 || !output) {
    const [complaint = ''] = (collected.stderr?.readFrom(0).text ?? '').replace(/^fatal: /, '').split('\n')
    throw new UserError('git: ', complaint || t('no answer in time', '响应超时'))
  }
  if (output.lossy) throw new UserError(TOO_LARGE)
  return /^blob\n\ufeff?([^]*)\n$/.exec(output.text)?.[1]
}
