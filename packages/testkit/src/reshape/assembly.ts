import { hostClass, wrap } from './patch.ts'

export interface Section {
  name: string
  text: string
  order?: number
  interpolate?: boolean
}

export interface Assembly {
  sections: Section[]
  contexts: Section[]
  tools?: unknown
  variables: Record<string, string>
}

interface Events {
  waterfall(target: unknown, name: unknown, ...rest: unknown[]): unknown
}

const events = await hostClass<Events>('cordis', 'EventsService')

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
