import {
  type Agent,
  causeOf,
  type Context,
  hostHas,
  inLocale,
  isForked,
  isSubagent,
  listRows,
  logWarning,
  parseComposition,
  personaOf,
  presetOf,
  type PresetRecipe,
  type Presets,
  rememberRecent,
  type Text,
  whenPresetsReady,
} from '@dsh-lean/core/internal'
import { messages } from './locales/index.ts'
import { PLUGIN } from './names.ts'

/** On a host without one of these, the preset is plain Standard. */
export const OPENING_NEEDS = ['sessionState', 'promptText', 'quietContext', 'toolList', 'toolMask'] as const

/** An empty group: the host can mount it without this plugin, and a copy of the preset carries it along. */
const MARKER = { id: 'dsh-lean-anchor', name: 'cordis:group', group: true, config: [] }

const RECIPE: PresetRecipe = {
  id: PLUGIN,
  from: 'standard',
  name: messages.presetName,
  description: messages.presetDescription,
  edit: (composition) => composition.add(composition.createNode(MARKER)),
}

export interface Preset {
  /** Whether the agent runs on this preset or a clone of it, and is not a subagent that is left alone. */
  anchors(agent: Agent): boolean
  /** The persona that the agent's preset declares. */
  declaredPersona(agent: Agent): string | undefined
  /** Throws if the host has none. */
  minimalPersona(): string
  /** Why the preset could not be installed. */
  problem(): Text | undefined
}

interface Marked {
  persona?: string
}

export function mountPreset(ctx: Context, { subagents }: { subagents: boolean }): Preset {
  let presets: Presets | undefined
  let problem: Text | undefined
  let minimal: string | undefined
  const read = rememberRecent(16, readMarked)

  function markedOf(agent: Agent): Marked | undefined {
    const id = presetOf(ctx, agent)
    const text = id !== undefined && presets?.peek(id)
    return text && hostHas(ctx, ...OPENING_NEEDS) ? read(text) : undefined
  }

  whenPresetsReady(ctx, async (ready) => {
    presets = ready
    await ready.install(RECIPE).catch((error: unknown) => {
      problem = messages.presetNotInstalled(causeOf(error))
      logWarning(ctx, inLocale(problem, 'en'))
    })
  })

  return {
    // A forked subagent carries on its parent's conversation, so it keeps that conversation's persona.
    anchors: (agent) => (subagents || !isSubagent(agent) || isForked(agent)) && markedOf(agent) !== undefined,
    declaredPersona: (agent) => markedOf(agent)?.persona,
    minimalPersona() {
      minimal ??= personaOf(parseComposition(presets?.peek('minimal') ?? ''))
      if (minimal === undefined) throw new Error('the host has no "minimal" preset with a persona')
      return minimal
    },
    problem: () => problem,
  }
}

function readMarked(text: string): Marked | undefined {
  // Sessions of other presets do not pay for a parse.
  if (!text.includes(MARKER.id)) return undefined
  const composition = parseComposition(text)
  const isMarked = listRows(composition).some(({ id, enabled }) => id === MARKER.id && enabled !== false)
  return isMarked ? { persona: personaOf(composition) } : undefined
}
