import type { SkillViewOptions } from '@deepseek-ai/dsh-skill'
import { workingDirectoryOf } from './session.ts'
import type { Agent, Context } from './types.ts'

/**
 * The agent for which the host asks a skill provider. The host passes its whole lookup on, and caches the
 * answer by scope; the scope of a session that is not loaded is its preset, not an agent.
 */
export function askingAgent({ scope }: SkillViewOptions): Agent | undefined {
  return scope && 'session' in scope ? (scope as Agent) : undefined
}

/** The words of a message that the host takes for `/<skill>`, if there is such a skill. */
export function skillGestures(message: string): string[] {
  return message.match(/(?<=(?<!\S)\/)[a-z0-9][a-z0-9-]*(?!\S)/g) ?? []
}

/** Whether the user may invoke a skill by one of these names. */
export async function invokesSkill(ctx: Context, agent: Agent, names: readonly string[]): Promise<boolean> {
  const skills = (await ctx.get('skills')?.list({ cwd: workingDirectoryOf(ctx, agent), scope: agent })) ?? []
  return skills.some(({ name, invocation }) => invocation.userInvocable && names.includes(name))
}
