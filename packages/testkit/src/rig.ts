import { setTimeout } from 'node:timers/promises'
import { createHome, type Home, type HomeOptions, type Layer } from './home.ts'
import { type Host, startHost } from './host.ts'
import { type Model, startModel } from './model.ts'
import { attachSession, type ModelKind, type Session } from './session.ts'

/** A real web host with its own home and a scripted model. `await using rig = await boot(…)` cleans up after it. */
export interface Rig extends AsyncDisposable {
  home: Home
  model: Model
  readonly host: Host
  open(options?: { agentPreset?: string; cwd?: string; model?: ModelKind }): Promise<Session>
  attach(sessionId: string): Session
  /** Stops the host, runs `meanwhile`, and starts it again; on the same port, which the runtime context names, unless told. */
  restart(options?: { meanwhile?: () => unknown; newPort?: boolean; signal?: NodeJS.Signals }): Promise<void>
  /** Flips the plugin's switch on the host's Plugins page, and waits for the host to follow. */
  switchPlugin(plugin: string, enabled: boolean): Promise<void>
  /** Patches the running host. Its watcher can miss a write, so the file is written until `hasTaken`. */
  patchUntil(layer: Layer, hasTaken: () => Promise<boolean>): Promise<void>
  stop(): Promise<void>
}

const PATCH_TIMEOUT_MS = 30_000
const PATCH_REWRITE_MS = 3000
const POLL_MS = 50

export async function boot(options: HomeOptions = {}): Promise<Rig> {
  const home = await createHome(options)
  home.overlay('testkit.yml', { rows: [{ id: 'testkit-flush', name: new URL('flush-plugin.ts', import.meta.url) }] })
  const model = await startModel()
  const cleanUp = () => {
    model.stop()
    if (!options.root) home.remove()
  }
  let host = await startHost(home, home.env(model.url)).catch((error: unknown) => {
    cleanUp()
    throw error
  })
  const attach = (sessionId: string) => attachSession(() => host.api, model, sessionId)
  const stop = () => host.stop().finally(cleanUp)

  return {
    home,
    model,
    get host() {
      return host
    },
    attach,
    async open({ model: kind, ...options } = {}) {
      const request = { cwd: home.workspace, ...options }
      const session = attach((await host.api.call<{ sessionId: string }>('session/create', { request })).sessionId)
      if (kind) await session.use(kind)
      return session
    },
    async restart({ meanwhile, newPort, signal } = {}) {
      await host.api.rpc('testkit/flush')
      await host.stop(signal)
      await meanwhile?.()
      host = await startHost(home, home.env(model.url), newPort ? 0 : host.port)
    },
    async switchPlugin(plugin, enabled) {
      const args = { name: `@dsh-lean/${plugin}`, enabled }
      const result = await host.api.call<{ application: string }>('pluginManager/setBundleEnabled', args)
      if (result.application !== 'applied') throw new Error(`${plugin} was not switched: ${JSON.stringify(result)}`)
    },
    async patchUntil(layer, hasTaken) {
      const deadline = Date.now() + PATCH_TIMEOUT_MS
      for (let written = 0; Date.now() < deadline; await setTimeout(POLL_MS)) {
        if (Date.now() - written > PATCH_REWRITE_MS) {
          home.patch(layer)
          written = Date.now()
        }
        if (await hasTaken()) return
      }
      throw new Error(`${JSON.stringify(layer)} did not have the expected effect`)
    },
    stop,
    [Symbol.asyncDispose]: stop,
  }
}
