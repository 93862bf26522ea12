// Runs in the host's process, before the host.
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import { getCallSites } from 'node:util'
import type * as Cordis from '@deepseek-ai/cordis'

/** The host's own copy, which it is about to load. */
export const cordis = (await import(
  pathToFileURL(createRequire(process.argv[1] ?? '').resolve('@deepseek-ai/cordis')).href
)) as typeof Cordis

type Method = (...args: never[]) => unknown

/** Replaces a method. `by` gets the one that was there, and the instance. */
export function wrap<Target extends Record<Name, Method>, Name extends keyof Target>(
  target: Target,
  name: Name,
  by: (original: Target[Name], self: Target, ...args: Parameters<Target[Name]>) => unknown,
): void {
  const original = target[name]
  Reflect.set(target, name, function (this: Target, ...args: Parameters<Target[Name]>) {
    return by(original.bind(this) as Target[Name], this, ...args)
  })
}

const provider = Object.getPrototypeOf(new cordis.Context().reflect) as { provide(name: string, value: never): unknown }

/** Lets `patch` change a service as it is provided, before anything can use it. Forms patch in the order of loading. */
export function onService<Service>(name: string, patch: (service: Service) => void): void {
  wrap(provider, 'provide', (provide, _, ...args) => {
    const dispose = provide(...args)
    if (args[0] === name) patch(args[1])
    return dispose
  })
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

/** Has plugins, and nobody else, read `value` from a member. Without one the member is gone. */
export function forPlugins(service: object, name: string, value?: unknown): void {
  const holder = Object.create(
    Object.getPrototypeOf(service) as object,
    Object.getOwnPropertyDescriptors(service),
  ) as object
  Object.defineProperty(service, name, {
    configurable: true,
    get(this: object) {
      return isPluginCalling() ? value : (Reflect.get(holder, name, this) as unknown)
    },
  })
}
