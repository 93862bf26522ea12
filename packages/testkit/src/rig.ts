import { setTimeout } from 'node:timers/promises'
import { createHome, type Home, type HomeOptions, type Layer } from './home.ts'
import { type Host, startHost } from './host.ts'
import { type Model, startModel } from './model.ts'
import { attachSession, type Session } from './session.ts'

/** A real web host with its own home and a scripted model. `await using rig = await boot(…)` cleans up after it. */
export interface Rig extends AsyncDisposable {
  home: Home
  model: Model
  readonly host: Host
  open(options?: { agentPreset?: string; cwd?: string }): Promise<Session>
  attach(sessionId: string): Session
  /** Stops the host, runs `meanwhile`, and starts it again; on the same port, which the stock system text names, unless told. */
  restart(options?: { meanwhile?: () => unknown; newPort?: boolean; signal?: NodeJS.Signals }): Promise<void>
  /** Patches the running host. Its watcher can miss a write, so the file is written until `hasTaken`. */
  patchUntil(layer: Layer, hasTaken: () => Promise<boolean>): Promise<void>
  stop(): Promise<void>
}

const LOG_BATCH_MS = 300
const PATCH_TRIES = 40
const PATCH_PAUSE_MS = 400

export async function boot(options: HomeOptions = {}): Promise<Rig> {
  const home = await createHome(options)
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
    async open(session) {
      const created = await host.api.rpc<{ sessionId: string }>('session.create', { cwd: home.workspace, ...session })
      return attach(created.sessionId)
    },
    async restart({ meanwhile, newPort, signal } = {}) {
      // The host writes its log in batches, and can lose the last one when it is stopped.
      await setTimeout(LOG_BATCH_MS)
      await host.stop(signal)
      await meanwhile?.()
      host = await startHost(home, home.env(model.url), newPort ? 0 : host.port)
    },
    async patchUntil(layer, hasTaken) {
      for (let tries = 0; tries < PATCH_TRIES; tries += 1) {
        home.patch(layer)
        await setTimeout(PATCH_PAUSE_MS)
        if (await hasTaken()) return
      }
      throw new Error(`${JSON.stringify(layer)} did not have the expected effect`)
    },
    stop,
    [Symbol.asyncDispose]: stop,
  }
}
