import type { Catalog, ToolSchema } from '@dsh-lean/core/internal'
import { indexEntries, writeIndex } from '../lazy/families.ts'
import { CALL, CALL_SCHEMA, DISCOVER, discoverSchema, isGateway } from '../lazy/gateway-schemas.ts'
import { isCoreTool, preference } from '../lazy/residency.ts'
import { shorten } from '../plan/diet.ts'
import type { Settings } from '../settings.ts'

/** Why an agent's tools are left as the host lists them. */
export type Untouched = 'off' | 'code-mode' | 'masked' | 'nothing-to-defer'

/** A catalog divided by the settings. It holds nothing of one session, and is costly with thousands of tools. */
export interface Division {
  catalog: Catalog
  untouched?: Untouched
  isLazy: boolean
  isDiet: boolean
  isNative: boolean
  resident: ReadonlyMap<string, ToolSchema>
  /** Activated or not. */
  deferred: ReadonlyMap<string, ToolSchema>
  /** The index entries of `deferred`. */
  families: string[]
}

/** What one agent's next request lists. */
export interface Surface extends Division {
  /** The index in `mc_discover`'s description, while tools are lazy. */
  index?: string
  /** The inherited tools to list; the host's own choice when absent. */
  listing(): ToolSchema[] | undefined
  isListed(name: string): boolean
  isShortened(name: string): boolean
}

export function divide(catalog: Catalog, settings: Settings | undefined): Division {
  const { inherited, own } = catalog
  const tools = new Map([...inherited].filter(([name]) => !isGateway(name)))
  const stock = {
    catalog,
    isLazy: false,
    isDiet: false,
    isNative: false,
    resident: tools,
    deferred: new Map(),
    families: [],
  }
  if (!settings || !(settings.lazy.enabled || settings.toolDiet)) return { ...stock, untouched: 'off' }
  if (own.has('run_code') || inherited.has('run_code')) return { ...stock, untouched: 'code-mode' }
  // Whoever allows only some tools has chosen this agent's list, and nothing could be reached through the gateway.
  if (!inherited.has(DISCOVER) || (settings.lazy.enabled && !inherited.has(CALL)))
    return { ...stock, untouched: 'masked' }

  const preferred = preference(settings.lazy)
  const isDeferred = (name: string) => (preferred(name) ?? (isCoreTool(name, tools) ? 'keep' : 'hide')) === 'hide'
  const deferred = new Map(settings.lazy.enabled ? [...tools].filter(([name]) => isDeferred(name)) : [])
  const isSmall = deferred.size === 0 && tools.keys().every((name) => isCoreTool(name, tools))
  return {
    catalog,
    untouched: isSmall || (deferred.size === 0 && !settings.toolDiet) ? 'nothing-to-defer' : undefined,
    isLazy: settings.lazy.enabled,
    isDiet: settings.toolDiet,
    isNative: settings.lazy.mode === 'native',
    resident: new Map([...tools].filter(([name]) => !deferred.has(name))),
    deferred,
    families: indexEntries(deferred.keys()),
  }
}

export function planSurface(division: Division, session: { sentIndex?: string; activated(): string[] }): Surface {
  const { resident, deferred, isLazy, isDiet, isNative } = division
  // A session that has the gateway keeps it when its last deferred tool goes, or the prefix would change.
  const index = isLazy
    ? (session.sentIndex ?? (deferred.size > 0 ? writeIndex(division.families) : undefined))
    : undefined
  const untouched = index === undefined ? division.untouched : undefined
  const promoted = isNative ? session.activated().flatMap((name) => deferred.get(name) ?? []) : []
  const listed = (tool: ToolSchema) => (isDiet ? shorten(tool) : tool)

  return {
    ...division,
    untouched,
    index,
    listing: () =>
      untouched
        ? undefined
        : [
            ...resident.values().map(listed),
            ...promoted,
            discoverSchema(index),
            ...(index === undefined ? [] : [CALL_SCHEMA]),
          ],
    isListed: (name) => !deferred.has(name) || promoted.some((tool) => tool.name === name),
    isShortened(name) {
      const tool = untouched ? undefined : resident.get(name)
      return tool !== undefined && listed(tool) !== tool
    },
  }
}
