import { type Agent, type Prompt, resolveVariables, type Section, type ToolSchema } from '@dsh-lean/core/internal'
import type { Surface } from '../surface/plan.ts'
import { canRead } from './activity.ts'
import { mcpServerOf } from './families.ts'
import { guidanceLine, manualOf } from './manual.ts'

/** A tool's manual, followed by the guidance that left the system text with it, unless the model has that already. */
export type Manuals = (agent: Agent, tool: ToolSchema) => string

/** The tools that a section is about: `tool:read` has one, and `tool:jobs` and `tool:goal` three each. */
function ownersOf(section: string, tools: readonly string[]): string[] {
  const topic = /^tool:(.+)/.exec(section)?.[1]
  if (topic === undefined) return []
  if (tools.includes(topic)) return [topic]
  const words = [topic, topic.replace(/s$/, '')]
  return tools.filter((name) => !mcpServerOf(name) && name.split('_').some((word) => words.includes(word)))
}

export interface Guidance {
  /** Empties each section whose tools are all unlisted. Keeps its text for their manuals. */
  withhold(prompt: Prompt, surface: Surface, agent: Agent): void
  manuals: Manuals
}

export function createGuidance(): Guidance {
  const withheld = new WeakMap<Agent, { owners: string[]; text: string }[]>()
  const knownOwners = new WeakMap<Surface['catalog'], Map<string, string[]>>()

  function ownersIn({ catalog }: Surface, { name }: Section): string[] {
    const known = knownOwners.get(catalog) ?? new Map<string, string[]>()
    const owners = known.get(name) ?? ownersOf(name, [...catalog.own.keys(), ...catalog.inherited.keys()])
    knownOwners.set(catalog, known.set(name, owners))
    return owners
  }

  return {
    withhold(prompt, surface, agent) {
      const entries = prompt.sections.flatMap((section) => {
        const owners = ownersIn(surface, section)
        if (section.text === '' || owners.length === 0 || owners.some((name) => surface.isListed(name))) return []
        const text = resolveVariables(prompt, section.text)
        section.text = ''
        return { owners, text }
      })
      withheld.set(agent, entries)
    },
    manuals(agent, tool) {
      const guidance = withheld.get(agent)?.filter(({ owners }) => owners.includes(tool.name)) ?? []
      const unread = guidance.map(({ text }) => guidanceLine(text)).filter((line) => !canRead(agent, line))
      return [manualOf(tool), ...unread].join('\n')
    },
  }
}
