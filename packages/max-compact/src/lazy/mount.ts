import { type Agent, type Context, type Prompt, type ToolDefinition } from '@dsh-lean/core/internal'
import { isPolicy } from '../sections/rules.ts'
import type { Surfaces } from '../surface/mount.ts'
import { mountAnnouncements } from './announce.ts'
import { mountGateway } from './call.ts'
import { discoverTool } from './discover.ts'
import { mountFailureHelp } from './failures.ts'
import { createGuidance } from './guidance.ts'

export interface Lazy {
  tools: { discover: ToolDefinition; call: ToolDefinition }
  /** Takes the guidance of unlisted tools out of a prompt. */
  rewrite(prompt: Prompt, agent: Agent): void
}

/** Everything that keeps a deferred or shortened tool within the model's reach. */
export function mountLazy(ctx: Context, surfaces: Surfaces): Lazy {
  const guidance = createGuidance()
  const policies = new WeakMap<Agent, string>()
  const gateway = mountGateway(ctx, surfaces)
  mountFailureHelp(ctx, surfaces, gateway, guidance.manuals)
  mountAnnouncements(ctx, surfaces, guidance.manuals, (agent) => policies.get(agent) ?? '')

  return {
    tools: { discover: discoverTool(surfaces, guidance.manuals), call: gateway.tool },
    rewrite(prompt, agent) {
      if (!surfaces.isOn()) return
      guidance.withhold(prompt, surfaces.of(agent), agent)
      const policy = prompt.sections.filter(({ name }) => isPolicy(name))
      policies.set(agent, policy.map(({ text }) => text).join('\n'))
    },
  }
}
