import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { type Api, connect } from './api.ts'
import type { Home } from './home.ts'

/** A running `dsh web`. */
export interface Host {
  /** The address that it printed, with the token that signs a browser in. */
  url: string
  port: number
  api: Api
  /** All that it has printed. */
  log(): string
  /** The lines of that which a healthy stock host does not print. */
  complaints(): string[]
  stop(signal?: NodeJS.Signals): Promise<void>
}

/** The wheel lacks a package that `office-to-pdf` needs, and the host says so at each start. */
const ORDINARY_LINE = /^$|^dsh web: |^dsh: warning: 1 entry did not activate|^office-to-pdf |^\s+at /

/** Starts the real host on loopback. Rejects with its output if it exits first, as it does on bad config. */
export async function startHost(home: Home, env: NodeJS.ProcessEnv, port = 0): Promise<Host> {
  const args = [...home.launch, '--no-open', '--host', '127.0.0.1', '--port', String(port)]
  const child = spawn(process.execPath, args, { cwd: home.workspace, env })
  const exited = once(child, 'close')
  const address = Promise.withResolvers<string>()
  let log = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (chunk: string) => {
      log += chunk
      const found = /dsh web: (http:\/\/127\.0\.0\.1:\d+\S*)\s/.exec(log)?.[1]
      if (found) address.resolve(found)
    })
  }
  void exited.then(() => address.reject(new Error(`dsh exited:\n${log}`)))

  const url = await address.promise
  const api = await connect(url)
  return {
    url,
    port: Number(new URL(url).port),
    api,
    log: () => log,
    complaints: () => log.split('\n').filter((line) => !ORDINARY_LINE.test(line)),
    async stop(signal = 'SIGTERM') {
      api.close()
      child.kill(signal)
      if (child.exitCode === null && child.signalCode === null) await once(child, 'exit')
    },
  }
}
