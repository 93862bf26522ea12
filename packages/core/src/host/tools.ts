import { contain } from '../errors.ts'
import { detachStep, liveTools, stepTools, type StepTools } from './tool-listing.ts'
import type { Agent, AssembleContext, Context, ToolSchema } from './types.ts'

/** The tools that an agent may use: what other masks forbid is not here. */
export interface Catalog {
  /** From the host, the preset, MCP servers and plugins, sorted by name. */
  readonly inherited: ReadonlyMap<string, ToolSchema>
  /** Registered on the agent itself, such as a subagent's report. No mask hides these. */
  readonly own: ReadonlyMap<string, ToolSchema>
}

export interface ToolRegistry {
  /** The same object until a tool or a mask changes. */
  catalog(agent: Agent): Catalog
  /**
   * Lets `choose` say which inherited tools a request lists, and in what words; `undefined` leaves it to the host.
   * Only the listing changes. Every tool of the catalog stays callable, through the host's whole pipeline.
   */
  declare(choose: (agent: Agent, context: AssembleContext) => Declaration | undefined): void
}

/** Exactly these tools, or all that the host would list but these. */
type Declaration = { tools: ToolSchema[] } | { without: string[] }

/**
 * Hides every inherited tool but those in `allow`, also ones that arrive later, until the result is called.
 * The mask belongs to the agent, so a plugin lifts it itself when it is unloaded.
 */
export function maskTools(agent: Agent, allow: readonly string[]): () => void {
  return agent.ctx.tools.restrict({ allow })
}

export function openToolRegistry(ctx: Context, plugin: string): ToolRegistry {
  let catalogs = new WeakMap<Agent, Catalog>()
  const steps = new WeakMap<Agent, StepTools>()
  let lift: (() => void) | undefined

  // Our own brief mask is announced as a change too, and is none.
  ctx.on('tools/change', () => {
    if (!lift) catalogs = new WeakMap()
  })
  ctx.on('agent-preset/selected', () => {
    catalogs = new WeakMap()
  })

  function mask(agent: Agent, filter: { allow: [] } | { deny: string[] }): void {
    lift = () => {}
    try {
      lift = agent.ctx.tools.restrict(filter)
    } catch (error) {
      unmask()
      throw error
    }
  }

  function unmask(): void {
    lift?.()
    lift = undefined
  }

  function listTools(agent: Agent): Map<string, ToolSchema> {
    return new Map(
      liveTools(ctx, agent)
        .filter(({ name }) => !steps.get(agent)?.withheld.has(name))
        .sort((a, b) => (a.name < b.name ? -1 : 1))
        .map(({ name, description, parameters }) => [name, { name, description, parameters }]),
    )
  }

  // On later hosts a tool can come or go for one agent with no `tools/change`.
  function followStep(agent: Agent, context: AssembleContext): void {
    const [step, before = []] = [stepTools(ctx, agent, context), steps.get(agent)?.admitted]
    if (!step) return
    const isSame = step.admitted.length === before.length && step.admitted.every((tool, at) => tool === before[at])
    if (!isSame) catalogs.delete(agent)
    steps.set(agent, step)
  }

  function catalog(agent: Agent): Catalog {
    const known = catalogs.get(agent)
    if (known) return known
    const inherited = listTools(agent)
    mask(agent, { allow: [] })
    try {
      const own = listTools(agent)
      for (const name of own.keys()) inherited.delete(name)
      const fresh = { inherited, own }
      catalogs.set(agent, fresh)
      return fresh
    } finally {
      unmask()
    }
  }

  // An assembly reads variables, then tool providers in order, then sections, all in one tick. So a variable
  // masks the host's provider, and ours lifts the mask and lists the chosen tools. Nothing else ever meets
  // the mask, the host copies no schema that it will not send, and `assembly.tools` is not needed.
  function declare(choose: Parameters<ToolRegistry['declare']>[0]): void {
    let chosen: ToolSchema[] | undefined
    let restoreStep: (() => void) | undefined
    function finish() {
      unmask()
      restoreStep?.()
      chosen = restoreStep = undefined
    }

    ctx.systemPrompt.variable(`${plugin.replaceAll('-', '_')}_tools`, (context) => {
      finish()
      contain(ctx, () => {
        if (!context.agent) return
        followStep(context.agent, context)
        const declaration = choose(context.agent, context)
        if (!declaration) return
        // Ends a `without` mask, which sections that list tools must meet too, and any other if a provider throws.
        queueMicrotask(finish)
        restoreStep = detachStep(context)
        mask(context.agent, 'tools' in declaration ? { allow: [] } : { deny: declaration.without })
        if ('tools' in declaration) chosen = declaration.tools
      })
      return ''
    })
    ctx.systemPrompt.tools(() => {
      const schemas = chosen
      if (schemas) finish()
      return { schemas: schemas ?? [] }
    })
  }

  return { catalog, declare }
}
