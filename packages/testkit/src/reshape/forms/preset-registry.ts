// Presets are registered in memory, `.agent-presets/` is ignored, and the persona row's `text` is its `prefix`.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { hostClass, isPluginCalling, removeForPlugins, wrap } from '../patch.ts'

interface Presets {
  ctx: { get(name: 'loader'): { await(): Promise<void> } }
  resolvedRoots: { path: string; trust: string }[]
  list(): Promise<unknown>
}

const COMPOSITION = 'agent.cordis.yml'
const presets = await hostClass<Presets>('dsh-agent-presets', 'AgentPresets')
// This host can mount only files, so what is registered goes to a folder that no later start reads.
const memory = mkdtempSync(join(process.env.DSH_HOME ?? '', 'registry-'))

function rootsOf(self: Presets): string[] {
  self.resolvedRoots = [...self.resolvedRoots.filter(({ trust }) => trust !== 'user'), { path: memory, trust: 'user' }]
  return self.resolvedRoots.map(({ path }) => path)
}

const foldersOf = (self: Presets) =>
  new Map(rootsOf(self).flatMap((root) => readdirSync(root).map((id) => [id, join(root, id)] as const)))

wrap(presets, 'list', (list, self) => {
  const ids = [...foldersOf(self).keys()]
  if (!isPluginCalling()) return list()
  return self.ctx
    .get('loader')
    .await()
    .then(() => ids.map((id) => ({ id })))
})

Object.assign(presets, {
  async readDocument(this: Presets, id: string) {
    const folder = foldersOf(this).get(id)
    if (folder === undefined) throw new Error(`Unknown agent preset: ${id}`)
    return {
      content: readFileSync(join(folder, COMPOSITION), 'utf8').replace(/(dsh-persona[^]*?)\btext\b/, '$1prefix'),
    }
  },
  async register(this: Presets, { id, plugins }: { id: string; plugins: unknown }) {
    if (foldersOf(this).has(id)) throw new Error(`Duplicate agent preset: ${id}`)
    mkdirSync(join(memory, id))
    writeFileSync(join(memory, id, COMPOSITION), JSON.stringify(plugins).replace('"prefix":', '"text":'))
    return async () => rmSync(join(memory, id), { recursive: true })
  },
})
removeForPlugins(presets, 'roots', 'read', 'copy', 'remove', 'standingKeyFor')
