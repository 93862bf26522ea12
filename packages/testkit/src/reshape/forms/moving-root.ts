// The sandbox's write boundary follows the session's folder. Here `working_directory` stands for `enter_worktree`.
import { onService, wrap } from '../patch.ts'

interface SandboxPolicy {
  ctx: { get(name: 'workingDirectory'): { get(session: object): string } }
  resolve(request?: { session?: object }): object
}

onService<SandboxPolicy>('sandboxPolicy', (policy) =>
  wrap(policy, 'resolve', (resolve, { ctx }, request) => ({
    ...resolve(request),
    ...(request?.session && { workspaceRoot: ctx.get('workingDirectory').get(request.session) }),
  })),
)
