import {
  type Agent,
  causeOf,
  type Context,
  inLocale,
  isForked,
  isSubagent,
  listRows,
  logWarning,
  parseComposition,
  personaOf,
  type PresetJob,
  presetOf,
  type PresetRecipe,
  type PresetShelf,
  t,
  type Text,
  whenPresetsReady,
} from '@dsh-lean/core/internal'
import { PLUGIN } from './modes.ts'

/** An empty group: every host can mount it without this plugin, and a copy of the preset carries it along. */
const MARKER = { id: 'dsh-lean-anchor', name: 'cordis:group', group: true, config: [] }

const RECIPE: PresetRecipe = {
  id: PLUGIN,
  from: 'standard',
  name: 'Anchored Standard · 锚定标准模式',
  description:
    'Opens small and task-matched, then has all of Standard. Plain Standard in a profile without ' +
    '@dsh-lean/anchored-standard. 首个请求精简并匹配任务，随后恢复标准模式的全部能力；未安装该插件的 profile 中即为普通标准模式。',
  revision: JSON.stringify(MARKER),
  edit: (composition) => composition.add(composition.createNode(MARKER)),
}

export interface Preset extends PresetJob {
  /** Whether the agent runs on this preset or a clone of it, and is not a subagent that is left alone. */
  anchors(agent: Agent): boolean
  /** The persona that the agent's preset declares. */
  declaredPersona(agent: Agent): string | undefined
  /** Throws if the host has none. */
  minimalPersona(): string
  /** Why the installed preset may not be the one that this plugin would write. */
  problem(): Text | undefined
}

interface Marked {
  persona?: string
}

export function mountPreset(ctx: Context, { subagents }: { subagents: boolean }): Preset {
  let shelf: PresetShelf | undefined
  let problem: Text | undefined
  let minimal: string | undefined
  const byPreset = new Map<string, { text: string; marked?: Marked }>()
  // An agent keeps the composition that it started on, whatever becomes of the file.
  const byAgent = new WeakMap<Agent, { id: string; marked?: Marked }>()

  function read(id: string, text = ''): Marked | undefined {
    if (byPreset.get(id)?.text !== text) byPreset.set(id, { text, marked: readMarked(text) })
    return byPreset.get(id)?.marked
  }

  function markedOf(agent: Agent): Marked | undefined {
    const id = presetOf(ctx, agent)
    if (id === undefined || !shelf) return undefined
    if (byAgent.get(agent)?.id !== id) byAgent.set(agent, { id, marked: read(id, shelf.peek(id)) })
    return byAgent.get(agent)?.marked
  }

  const job = whenPresetsReady(ctx, PLUGIN, async (ready) => {
    shelf = ready
    problem = await install(ready)
    if (problem) logWarning(ctx, inLocale(problem, 'en'))
  })

  return {
    ...job,
    // A forked subagent carries on its parent's conversation, so it keeps that conversation's persona.
    anchors: (agent) => (subagents || !isSubagent(agent) || isForked(agent)) && markedOf(agent) !== undefined,
    declaredPersona: (agent) => markedOf(agent)?.persona,
    minimalPersona() {
      minimal ??= personaOf(parseComposition(shelf?.peek('minimal') ?? ''))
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

async function install(shelf: PresetShelf): Promise<Text | undefined> {
  try {
    const { handEdited } = await shelf.install(RECIPE)
    if (handEdited === undefined) return undefined
    return t(
      `${handEdited} was edited by hand or written by another plugin, so it is kept and follows no upgrades. To refresh it, move or delete that folder and restart DSH.`,
      `${handEdited} 被手动修改过或由其他插件写入，因此保持原样，不再跟随升级。如需刷新，请移走或删除该文件夹并重启 DSH。`,
    )
  } catch (error) {
    return t(`The preset could not be installed: ${causeOf(error)}`, `预设安装失败：${causeOf(error)}`)
  }
}
