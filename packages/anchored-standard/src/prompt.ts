import {
  type Agent,
  type Context,
  isPersonaSection,
  isSubagent,
  type Prompt,
  resolveVariables,
  rewritePrompt,
  setPersona,
} from '@dsh-lean/core/internal'
import { ownPersona } from './modes.ts'
import type { Opening } from './opening.ts'
import type { Preset } from './preset.ts'

/** Gives an anchored session its persona, and in the opening nothing else. It runs early, so a user's own persona wins. */
export function mountPrompt(ctx: Context, preset: Preset, opening: Opening): void {
  function personaFor(prompt: Prompt, agent: Agent): string {
    const { mode } = opening.anchor(agent)
    if (mode === 'spec') return resolveVariables(prompt, preset.minimalPersona())
    const { repliedAt, request } = opening.situation(agent).history
    return ownPersona(mode, repliedAt !== null ? request?.model : prompt.variables.model)
  }

  function wasGivenPersona(prompt: Prompt, agent: Agent): boolean {
    if (!isSubagent(agent)) return false
    return prompt.sections.find(({ name }) => isPersonaSection(name))?.text !== preset.declaredPersona(agent)
  }

  rewritePrompt(ctx, 'early', (prompt, agent) => {
    if (!preset.anchors(agent)) return
    if (!wasGivenPersona(prompt, agent)) setPersona(prompt, personaFor(prompt, agent))
    if (!opening.isHeld(agent)) return
    for (const section of prompt.sections) if (!isPersonaSection(section.name)) section.text = ''
    // The host registers this tool on the agent itself, where no mask hides it.
    prompt.tools &&= prompt.tools.filter(({ name }) => name !== 'subagent')
  })
}
