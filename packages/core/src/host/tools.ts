import { contain } from '../errors.ts'
import { detachStep, liveTools, stepTools, type StepTools } from './tool-listing.ts'
import type { Agent, AssembleContext, Context, Prompt, ToolSchema } from './types.ts'

/** The tools that an agent may use: what other masks forbid is not here. */
export interface Catalog {
  /** From the host, the preset, MCP servers and plugins, sorted by name. */
  readonly inherited: ReadonlyMap<string, ToolSchema>
  /** Registered on the agent itself, such as `subagent`. No mask hides these. */
  readonly own: ReadonlyMap<string, ToolSchema>
}

/** A plugin's say in which tools a request lists, and in what words. */
interface Listing {
  /** Runs first in each assembly. Returns the plugin's own tools, which other plugins do not see during it. */
  prepare(): string[]
  /** The catalog's tools to list. `undefined` leaves the list to the host, less the plugin's own tools. */
  choose(agent: Agent, context: AssembleContext): ToolSchema[] | undefined
}

export interface ToolRegistry {
  /** The same object until a tool or a mask changes. */
  catalog(agent: Agent): Catalog
  /** Only the listing changes. Every tool of the catalog stays callable, through the host's whole pipeline. */
  declare(listing: Listing): void
  /** False on later hosts, where only a mask shortens the list and so the agent's own tools stay in it. */
  canHideOwnTools(): boolean
}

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
  let hooksSeeTools = true
  let isMasking = false
  let changedUnderMask = false

  // Our temporary mask also fires `tools/change`; ignore it, or the cache would be cleared at every step.
  // Another's change while the mask is set counts once it is lifted, since a catalog read under it would be short.
  ctx.on('tools/change', () => {
    if (isMasking) return
    if (lift) changedUnderMask = true
    else catalogs = new WeakMap()
  })
  ctx.on('agent-preset/selected', () => {
    catalogs = new WeakMap()
  })

  function asOwnChange<Result>(change: () => Result): Result {
    isMasking = true
    try {
      return change()
    } finally {
      isMasking = false
    }
  }

  function mask(agent: Agent, filter: { allow: [] } | { deny: string[] }): void {
    lift = asOwnChange(() => agent.ctx.tools.restrict(filter))
  }

  function unmask(): void {
    if (lift) asOwnChange(lift)
    if (changedUnderMask) catalogs = new WeakMap()
    lift = undefined
    changedUnderMask = false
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
    hooksSeeTools = false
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

  /** The assembly's tools, less those of the catalog that were not chosen. Another hook's tools and wording stay. */
  function narrow(agent: Agent, assembled: ToolSchema[], chosen: ToolSchema[]): ToolSchema[] {
    const { inherited, own } = catalog(agent)
    const byName = new Map(chosen.map((tool) => [tool.name, tool]))
    return assembled.flatMap((tool) => {
      const [registered, wanted] = [own.get(tool.name) ?? inherited.get(tool.name), byName.get(tool.name)]
      if (registered && !wanted) return []
      return wanted !== registered && tool.description === registered?.description ? { ...tool, ...wanted } : tool
    })
  }

  // An assembly reads variables, then tool providers, then sections, all in one tick, and then runs its hooks.
  // Our variable masks the plugin's own tools for that tick, our provider lists them, and our hook shortens the list.
  // Where hooks see no tools, the variable masks every tool and the provider lists all that were chosen.
  function declare(listing: Listing): void {
    let provided: ToolSchema[] = []
    let restoreStep: (() => void) | undefined
    let masksAll = false
    let pluginTools: string[] = []
    function finish() {
      unmask()
      restoreStep?.()
      restoreStep = undefined
      provided = []
      masksAll = false
    }

    ctx.systemPrompt.variable(`${plugin.replaceAll('-', '_')}_tools`, (context) => {
      finish()
      contain(ctx, () => {
        const { agent } = context
        pluginTools = listing.prepare()
        if (!agent || pluginTools.length === 0) return
        followStep(agent, context)
        const chosen = listing.choose(agent, context)
        const { inherited } = catalog(agent)
        masksAll = chosen !== undefined && !hooksSeeTools
        queueMicrotask(finish)
        restoreStep = detachStep(context)
        mask(agent, masksAll ? { allow: [] } : { deny: pluginTools })
        provided = chosen?.filter(({ name }) => (masksAll ? inherited.has(name) : pluginTools.includes(name))) ?? []
      })
      return ''
    })

    ctx.systemPrompt.tools(() => {
      const schemas = provided
      // Sections must see the tools that the agent really has.
      if (masksAll) finish()
      return { schemas }
    })

    ctx.on(
      'system-prompt/assemble',
      async (shown: Prompt, context, next) => {
        if (!shown.tools) hooksSeeTools = false
        const [assembly, { agent }] = [await next(), context]
        if (!hooksSeeTools || !agent || pluginTools.length === 0) return assembly
        const tools = contain(ctx, () => {
          const chosen = listing.choose(agent, context)
          return chosen && narrow(agent, assembly.tools, chosen)
        })
        return tools ? { ...assembly, tools } : assembly
      },
      { prepend: true },
    )
  }

  return { catalog, declare, canHideOwnTools: () => hooksSeeTools }
}
