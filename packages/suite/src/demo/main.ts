// `npm start`: the real `dsh web` with every plugin, in a home of its own. An argument moves that home.
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createServer } from 'node:net'
import { join, resolve } from 'node:path'
import { createHome, fiveServers, PLUGINS, REPO_ROOT, startHost } from '@dsh-lean/testkit'
import { type Dsh, isSupported, onPath, testedHost } from '../hosts/locate.ts'
import { DEMO_FILES, startOfflineModel } from './offline-model.ts'

/** The address stays the same from start to start, so that an open tab and its sign-in keep working. */
const PORT = 3180

async function chooseHost(): Promise<Dsh> {
  try {
    const own = onPath()
    if (own && isSupported(own)) return own
    if (own) console.log(`Your dsh is ${own.version}, which is too old for the plugins, so it is not used.`)
  } catch (error) {
    console.log(`Your dsh is not used: ${(error as Error).message}`)
  }
  return testedHost()
}

async function isFree(port: number): Promise<boolean> {
  const server = createServer().listen(port, '127.0.0.1')
  const listening = await once(server, 'listening').catch(() => undefined)
  if (listening) await once(server.close(), 'close')
  return listening !== undefined
}

const { bin, version } = await chooseHost().catch((error: unknown) => {
  console.error((error as Error).message)
  process.exit(1)
})
const isOffline = !process.env.DEEPSEEK_API_KEY
// Three of these servers need an account or a browser, so a real model is not offered them.
const rows = isOffline ? fiveServers() : []

console.log(`Installing ${PLUGINS.join(', ')} into DSH ${version}…`)
const root = resolve(process.argv[2] ?? join(REPO_ROOT, '.demo'))
const isNew = !existsSync(join(root, 'dsh/profiles/web/demo-servers.yml'))
// A model on loopback needs no other address.
const online = !isOffline && !process.env.DEEPSEEK_BASE_URL?.startsWith('http://127.0.0.1:')
const home = await createHome({ bin, root, online, plugins: PLUGINS, files: isNew ? DEMO_FILES : {} })
// After the first start the profile's patch file is the user's.
if (isNew) home.patch({ config: { 'max-compact': { lazy: { enabled: true }, diet: true } } })
home.overlay('demo-servers.yml', { rows })

const model = isOffline ? await startOfflineModel({ bin, rows }) : undefined
const env = model ? home.env(model.url) : { ...process.env, DSH_HOME: home.dshHome }
const host = await startHost(home, env, (await isFree(PORT)) ? PORT : 0)
await host.api.call('workspace/create', { request: { path: home.workspace } })

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void host.stop().then(() => process.exit()))

console.log(`
dsh web: ${host.url}
host:    ${bin}
home:    ${home.dshHome}
model:   ${model ? 'offline and scripted, with five MCP servers. Set DEEPSEEK_API_KEY for DeepSeek.' : 'DeepSeek'}

Open the address and send any message. Then type /mc. Ctrl+C stops the host.`)
