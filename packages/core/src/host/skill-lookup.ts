import type { SkillLookupOptions } from '@deepseek-ai/dsh-skill'
import type { Agent } from './types.ts'

/** The agent that a skill provider is asked on behalf of. The host passes it on, and caches each one's listing apart. */
export function viewerOf({ scope }: SkillLookupOptions & { scope?: object }): Agent | undefined {
  return scope && 'session' in scope ? (scope as Agent) : undefined
}
