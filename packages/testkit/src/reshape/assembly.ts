import { cordis, wrap } from './patch.ts'

export interface Section {
  name: string
  text: string
  order?: number
  interpolate?: boolean
  retire?: boolean
}

interface Assembly {
  sections: Section[]
  tools?: unknown
}

const events: { waterfall(...args: unknown[]): unknown } = cordis.EventsService.prototype

/** Stands between the host and the plugins that rewrite its prompt. */
export function aroundRewrites(
  around: (assembly: Assembly, rewrite: (shown: Assembly) => Promise<Assembly>) => Promise<Assembly>,
): void {
  wrap(events, 'waterfall', (waterfall, _, ...args) => {
    const [target, name, assembly, context] = args
    if (name !== 'system-prompt/assemble') return waterfall(...args)
    return around(
      assembly as Assembly,
      (shown) => waterfall(target, name, shown, context, () => Promise.resolve(shown)) as Promise<Assembly>,
    )
  })
}
