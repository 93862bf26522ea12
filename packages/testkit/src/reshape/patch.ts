// Runs in the host's process, before the host.
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import { getCallSites } from 'node:util'
import type { Context } from '@deepseek-ai/cordis'

/** The prototype of a class that the host is about to load. */
export async function hostClass<Instance extends object>(packageName: string, name: string): Promise<Instance> {
  const path = createRequire(process.argv[1] ?? '').resolve(`@deepseek-ai/${packageName}`)
  const exported = (await import(pathToFileURL(path).href)) as Record<string, { prototype: Instance } | undefined>
  if (!exported[name]) throw new Error(`${packageName} exports no ${name}`)
  return exported[name].prototype
}

/** The host's own code keeps the old form, which it needs; only an installed plugin meets the new one. */
export function isPluginCalling(): boolean {
  for (const { scriptName, functionName } of getCallSites(16)) {
    const file = scriptName.replaceAll('\\', '/')
    const isProxyTrap = file.includes('/@deepseek-ai/cordis/') && ['get', 'apply'].includes(functionName)
    if (file !== '' && !file.includes('/reshape/') && !isProxyTrap) return file.includes('/@dsh-lean/')
  }
  return false
}

type Method = (...args: never[]) => unknown

/** Replaces a method. `by` gets the one that was there, and the instance. */
export function wrap<Target extends Record<Name, Method>, Name extends keyof Target>(
  prototype: Target,
  name: Name,
  by: (original: Target[Name], self: Target, ...args: Parameters<Target[Name]>) => unknown,
): void {
  const original = prototype[name]
  Reflect.set(prototype, name, function (this: Target, ...args: Parameters<Target[Name]>) {
    return by(original.bind(this) as Target[Name], this, ...args)
  })
}

/** Changes what plugins read from a member, and nobody else. */
export function forPlugins<Value>(prototype: object, name: string, change: (value: Value) => unknown): void {
  const before = Object.getOwnPropertyDescriptor(prototype, name)
  Object.defineProperty(prototype, name, {
    configurable: true,
    get(this: object) {
      const value = (before?.get ? before.get.call(this) : before?.value) as Value
      return isPluginCalling() ? change(value) : value
    },
  })
}

export function removeForPlugins(prototype: object, ...names: string[]): void {
  for (const name of names) forPlugins(prototype, name, () => undefined)
}

const loader = await hostClass<{ await(): Promise<void>; ctx: Context }>('cordis-plugin-loader', 'Loader')
const registry = await hostClass<{ plugin(plugin: { prototype?: object }): unknown; ctx: Context }>(
  'cordis',
  'RegistryService',
)

/** Runs `setUp` on the root context, before any row loads. */
export function onBoot(setUp: (root: Context) => void): void {
  wrap(registry, 'plugin', (plugin, { ctx }, ...args) => {
    if (args[0].prototype === loader) setUp(ctx.root)
    return plugin(...args)
  })
}
