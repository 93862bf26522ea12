import type { SkillSummary, SkillViewOptions } from '@deepseek-ai/dsh-skill'
import { hostHas } from './features.ts'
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

/** The host's catalog for an agent, in which one provider has won each name. */
export async function listSkills(ctx: Context, agent: Agent): Promise<SkillSummary[]> {
  const skills = hostHas(ctx, 'skills') ? ctx.get('skills') : undefined
  return (await skills?.list({ cwd: workingDirectoryOf(ctx, agent), scope: agent })) ?? []
}

/** The instructions that the host adds to a message for each `/<skill>` in it. */
export async function invokedInstructions(ctx: Context, agent: Agent, message: string): Promise<string[]> {
  const skills = hostHas(ctx, 'skills') ? ctx.get('skills') : undefined
  const lookup = { cwd: workingDirectoryOf(ctx, agent), scope: agent }
  const found = await Promise.all([...new Set(skillGestures(message))].map(async (name) => skills?.get(name, lookup)))
  return found.flatMap((skill) => (skill?.invocation.userInvocable ? skill.content : []))
}

/** Whether the user may invoke a skill by one of these names. */
export async function invokesSkill(ctx: Context, agent: Agent, names: readonly string[]): Promise<boolean> {
  const skills = await listSkills(ctx, agent)
  return skills.some(({ name, invocation }) => invocation.userInvocable && names.includes(name))
}
