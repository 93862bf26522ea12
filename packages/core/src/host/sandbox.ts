import type { SandboxMode } from '@deepseek-ai/dsh-sandbox'
import type {} from '@deepseek-ai/dsh-sandbox-policy'
import { workspaceOf } from './session.ts'
import type { Agent, Context } from './types.ts'

/** Where the session's own sandbox lets a process write. */
export type WriteReach = SandboxMode

/** A host that does not say is taken to allow the workspace and no more. */
export function writeReachOf(ctx: Context, agent: Agent): WriteReach {
  return ctx.get('sandboxPolicy')?.resolve({ session: agent.session }).mode ?? 'workspace-write'
}

/** `argv` under the host's sandbox, which limits writes only. Rejects if this machine has none. */
export async function confineToSession(
  ctx: Context,
  agent: Agent,
  reach: WriteReach,
  argv: string[],
): Promise<string[]> {
  if (reach === 'danger-full-access') return argv
  const sandbox = ctx.get('sandbox')
  if (!sandbox) throw new Error('this host has no sandbox service')
  const policy = { ...ctx.get('sandboxPolicy')?.resolve({ session: agent.session }), mode: reach }
  // The host answers with a promise, which the newest types on npm do not say.
  const confined = await Promise.resolve(sandbox.confine(argv, { workspaceRoot: workspaceOf(agent), ...policy }))
  return confined.argv
}
