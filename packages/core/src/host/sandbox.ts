import type { SandboxMode } from '@deepseek-ai/dsh-sandbox'
import type {} from '@deepseek-ai/dsh-sandbox-policy'
import { UserError } from '../errors.ts'
import { messages } from '../locales/index.ts'
import { hostHas } from './features.ts'
import type { Agent, Context } from './types.ts'

export type { SandboxMode }

/** Where the session's own sandbox lets a process write. A host that does not say is taken to allow the workspace. */
export function sandboxModeOf(ctx: Context, agent: Agent): SandboxMode {
  return ctx.get('sandboxPolicy')?.resolve({ session: agent.session }).mode ?? 'workspace-write'
}

/** `argv` under the host's sandbox, which limits writes only. Rejects if this machine has none. */
export async function confineToSession(
  ctx: Context,
  agent: Agent,
  { mode, workspaceRoot }: { mode: SandboxMode; workspaceRoot: string },
  argv: string[],
): Promise<string[]> {
  if (mode === 'danger-full-access') return argv
  const sandbox = hostHas(ctx, 'sandbox') && ctx.get('sandbox')
  if (!sandbox) throw new UserError(messages.noHostSandbox)
  const policy = { ...ctx.get('sandboxPolicy')?.resolve({ session: agent.session }), mode, workspaceRoot }
  // The host answers with a promise, which the newest types on npm do not say.
  const confined = await Promise.resolve(sandbox.confine(argv, policy))
  return confined.argv
}
