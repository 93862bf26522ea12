// What the model reads in every request beside its tools and the system text in force.
import { textOf } from '../notes.ts'
import { estimateTokens } from '../tokens.ts'
import { workingDirectoryOf } from './session.ts'
import type { Agent, ContentBlock, Context } from './types.ts'

/** Which block of a system message holds a section. One that is gone has none. */
interface SectionUpdate {
  name: string
  order?: number
  contentIndex?: number
}

/** The system texts in the session's history, oldest first. Only the last is in force, but all are sent. */
export function systemTextsOf(agent: Agent): string[] {
  const messages = agent.session.deriveMessages().filter(({ role }) => role === 'system')
  const inForce = new Map<string, { order: number; block?: ContentBlock }>()
  for (const { source, content } of messages) {
    const { sections = [] } = source as { sections?: SectionUpdate[] }
    for (const { name, order = 0, contentIndex = -1 } of sections)
      inForce.set(name, { order, block: content[contentIndex] })
  }
  if (inForce.size === 0) return messages.map(({ content }) => textOf(content)).filter(Boolean)

  // Later hosts send only the sections that changed. The latest of each make up the last text, and the rest the first.
  const current = [...inForce.values()].sort((a, b) => a.order - b.order).flatMap(({ block }) => block ?? [])
  const superseded = messages.flatMap(({ content }) => content.filter((block) => !current.includes(block)))
  return [textOf(superseded), current.flatMap((block) => textOf([block]) || []).join('\n\n')].filter(Boolean)
}

/** The system text in force, where the host sends it as one text. Later hosts send and update it section by section. */
export function wholeSystemText(agent: Agent): string | undefined {
  const latest = agent.session.deriveMessages().findLast(({ role, content }) => role === 'system' && content.length > 0)
  return latest && !('sections' in latest.source) ? textOf(latest.content) : undefined
}

/** Messages that the host and plugins put in the history, by the name of their source, with estimated tokens. */
export type Instructions = { name: string; tokens: number }[]

/** Project instructions, the skill catalog, plugins' notes and the latest time stamp in the session's history. */
export function sentInstructions(agent: Agent): Instructions {
  const messages = agent.session.deriveMessages()
  const time = messages.findLast(({ source }) => (source.kind as string) === 'time-context')
  return messages.flatMap((message) => {
    const { source, content } = message
    const { kind, form }: { kind: string; form?: string } = source
    const isInstruction =
      form === 'instructions' || form === 'catalog' || kind.startsWith('plugin:') || message === time
    return isInstruction ? { name: kind, tokens: estimateTokens(textOf(content)) } : []
  })
}

const INSTRUCTIONS_PLUGIN = '@deepseek-ai/dsh-agent-instructions'
/** The limits of the host's own presets, and the sizes of the host's fixed words. */
const MAX_INSTRUCTION_BYTES = 65_536
const MAX_SKILL_DESCRIPTION = 500
const CATALOG_FRAME_TOKENS = 150
const TIME_STAMP_TOKENS = 65

interface InstructionsPlugin {
  loadBaselineInstructions(options: { cwd: string; maxBytes: number }): Promise<{ text: string } | undefined>
}

/** What a blank session's first step will add. `preset` is its composition. */
export async function expectedInstructions(ctx: Context, agent: Agent, preset?: string): Promise<Instructions> {
  const cwd = workingDirectoryOf(ctx, agent)

  async function projectInstructions(): Promise<number> {
    if (preset?.includes(INSTRUCTIONS_PLUGIN) === false) return 0
    const plugin = (await ctx.get('loader')?.import(INSTRUCTIONS_PLUGIN)) as InstructionsPlugin
    return estimateTokens((await plugin.loadBaselineInstructions({ cwd, maxBytes: MAX_INSTRUCTION_BYTES }))?.text ?? '')
  }

  async function skillCatalog(): Promise<number> {
    const skills = ctx.tools.get('skill', agent) ? await ctx.get('skills')?.list({ cwd, scope: agent }) : undefined
    const lines = (skills ?? [])
      .filter(({ invocation }) => invocation.modelInvocable)
      .map(({ name, description }) => `- \`${name}\`: ${description.slice(0, MAX_SKILL_DESCRIPTION)}`)
    return lines.length > 0 ? CATALOG_FRAME_TOKENS + estimateTokens(lines.join('\n')) : 0
  }

  // These are estimates for a card, so one that this host cannot give counts as nothing.
  return [
    { name: 'agent-instructions', tokens: await projectInstructions().catch(() => 0) },
    { name: 'skill-catalog', tokens: await skillCatalog().catch(() => 0) },
    { name: 'time-context', tokens: preset?.includes('dsh-time-context') ? TIME_STAMP_TOKENS : 0 },
  ]
}
