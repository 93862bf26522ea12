import {
  type Agent,
  type Catalog,
  type Context,
  hostHas,
  lastSentTools,
  openToolRegistry,
  type ToolDefinition,
} from '@dsh-lean/core/internal'
import { PLUGIN } from '../config.ts'
import { activatedTools } from '../lazy/activity.ts'
import { indexIn } from '../lazy/gateway-schemas.ts'
import type { Settings, SettingsFile } from '../settings.ts'
import { isStock } from '../stock.ts'
import { type Division, divide, planSurface, type Surface } from './plan.ts'

export interface Surfaces {
  /** Whether any tool feature is on. While none is, nothing needs to read the catalog. */
  isOn(): boolean
  of(agent: Agent): Surface
  /** Starts listing tools. Each gateway tool is registered only while a feature needs it. */
  serve(tools: { discover: ToolDefinition; call: ToolDefinition }): void
}

export function openSurfaces(ctx: Context, settings: SettingsFile): Surfaces {
  const registry = openToolRegistry(ctx, PLUGIN)
  const divisions = new WeakMap<Catalog, { basis: Settings | undefined; division: Division }>()
  const registered = new Map<string, () => void>()
  let gateway: Parameters<Surfaces['serve']>[0] | undefined

  function register(tool: ToolDefinition, wanted: boolean): void {
    if (wanted === registered.has(tool.name)) return
    registered.get(tool.name)?.()
    registered.delete(tool.name)
    if (wanted) registered.set(tool.name, ctx.tools.register(tool))
  }

  /** Another host may have changed the settings, so they are read, and the gateway follows them, at each use. */
  function sync(): Settings | undefined {
    const active = hostHas(ctx, 'sessionState', 'toolList', 'toolMask', 'toolCall') ? settings.active() : undefined
    const isLazy = active?.lazy.enabled === true
    if (gateway) {
      register(gateway.discover, isLazy || active?.toolDiet === true)
      register(gateway.call, isLazy)
    }
    return active
  }

  function isOn(): boolean {
    sync()
    return registered.size > 0
  }

  function of(agent: Agent): Surface {
    const basis = sync()
    const catalog = registry.catalog(agent)
    const known = divisions.get(catalog)
    const division = known && known.basis === basis ? known.division : divide(catalog, basis)
    divisions.set(catalog, { basis, division })
    return planSurface(division, { sentIndex: indexIn(lastSentTools(agent)), activated: () => activatedTools(agent) })
  }

  return {
    isOn,
    of,
    serve(tools) {
      gateway = tools
      sync()
      registry.declare((agent, context) => {
        if (!isOn()) return undefined
        const listing = isStock(context) ? undefined : of(agent).listing()
        return listing ? { tools: listing } : { without: [...registered.keys()] }
      })
    },
  }
}
