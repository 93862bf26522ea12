import type { SkillViewOptions } from '@deepseek-ai/dsh-skill'
import type { Agent } from './types.ts'

/**
 * The agent for which the host asks a skill provider. The host passes its whole lookup on, and caches the
 * answer by scope; the scope of a session that is not loaded is its preset, not an agent.
 */
export function askingAgent({ scope }: SkillViewOptions): Agent | undefined {
  return scope && 'session' in scope ? (scope as Agent) : undefined
}
