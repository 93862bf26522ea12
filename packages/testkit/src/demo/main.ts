// `npm start`: the real `dsh web` with every plugin, in a home of its own. An argument moves that home.
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { REPO_ROOT } from '../files.ts'
import { createHome } from '../home.ts'
import { startHost } from '../host.ts'
import { fiveServers } from '../mcp/rows.ts'
import { PLUGINS } from '../plugins.ts'
import { startOfflineModel } from './offline-model.ts'

const isOffline = !process.env.DEEPSEEK_API_KEY
// Three of these servers need an account or a browser, so a real model is not offered them.
const rows = isOffline ? fiveServers() : []

console.log(`Installing ${PLUGINS.join(', ')}…`)
const root = resolve(process.argv[2] ?? join(REPO_ROOT, '.demo'))
const profile = join(root, 'dsh/profiles/web')
// After the first start the profile's patch file is the user's, so the servers are in an overlay.
const isNew = !existsSync(join(profile, 'demo-servers.yml'))
const home = await createHome({ root, plugins: PLUGINS })
if (isNew) home.patch({ config: { 'max-compact': { lazy: { enabled: true }, diet: true } } })
home.patch({ rows }, 'demo-servers.yml')
home.launch.push('--patch', join(profile, 'demo-servers.yml'))
const model = isOffline ? await startOfflineModel(rows) : undefined
const host = await startHost(home, model ? home.env(model.url) : { ...process.env, DSH_HOME: home.dshHome })
await host.api.rpc('workspace.create', { path: home.workspace })

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void host.stop().then(() => process.exit()))

console.log(`
dsh web: ${host.url}
home:    ${home.dshHome}
model:   ${model ? 'offline and scripted, with five MCP servers. Set DEEPSEEK_API_KEY for DeepSeek.' : 'DeepSeek'}

Open the address and send any message. Then type /mc. Ctrl+C stops the host.`)
