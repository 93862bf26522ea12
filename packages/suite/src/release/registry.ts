import { once } from 'node:events'
import type { Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { writeFiles } from '@dsh-lean/testkit'
import { runServer } from 'verdaccio'

export interface Registry {
  url: string
  /** The published versions of a package, oldest first. */
  versionsOf(name: string): Promise<string[]>
  /** An environment that holds no credential, and whose Node processes can connect to this registry alone. */
  publisherEnv: NodeJS.ProcessEnv
  stop(): void
}

const HARMLESS = /^(PATH|PATHEXT|SYSTEMROOT|COMSPEC|TEMP|TMP|TMPDIR|CI)$/i

/** Verdaccio on loopback, with no uplink and with its files in `folder`. */
export async function startRegistry(folder: string): Promise<Registry> {
  const server = (await runServer({
    configPath: join(folder, 'config.yaml'),
    storage: join(folder, 'storage'),
    uplinks: {},
    packages: { '@dsh-lean/*': { access: '$all', publish: '$all' } },
    web: { enable: false },
    log: { type: 'stdout', level: 'fatal' },
  })) as Server
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address() as AddressInfo
  const url = `http://127.0.0.1:${port}/`

  const userHome = join(folder, 'user')
  writeFiles(userHome, { '.npmrc': `registry=${url}\n//127.0.0.1:${port}/:_authToken=rehearsal\n` })
  return {
    url,
    async versionsOf(name) {
      const { versions = {} } = (await (await fetch(url + name)).json()) as { versions?: object }
      return Object.keys(versions)
    },
    publisherEnv: {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => HARMLESS.test(name))),
      HOME: userHome,
      USERPROFILE: userHome,
      NODE_OPTIONS: `--import=${new URL(`one-port.ts?port=${port}`, import.meta.url).href}`,
    },
    stop: () => server.close().closeAllConnections(),
  }
}
