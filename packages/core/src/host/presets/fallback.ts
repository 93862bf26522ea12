// The host keeps a plugin's presets in memory, and fails a session or a default that names a missing one. Nothing of
// a plugin runs once it is switched off or removed, so a small bundle of its own stays behind to send those to Standard.
import { join } from 'node:path'
import { z } from 'zod'
import { writeAtomic } from '../../files.ts'
import { messages } from '../../locales/index.ts'
import { inLocale } from '../../report.ts'
import { openStore } from '../../store.ts'
import { dshHome } from '../paths.ts'
import type { Context } from '../types.ts'

const BUNDLE = 'dsh-lean-preset-fallback'

/**
 * Makes each preset id that a dsh-lean plugin ever registered in this profile resolve to Standard while it is missing.
 * This function's text is also the bundle's code, so it may use nothing from outside itself.
 */
export function fallBackToStandard(ctx: Context): void {
  const { agentPresets: registry } = ctx
  const { home = '', name = '' } = ctx.get('profileContext') ?? {}
  const original = Reflect.get(registry, Symbol.for('cordis.original')) as typeof registry
  const resolve = original.resolve.bind(original)
  let isLoaded = true

  async function wasOurs(id: string): Promise<boolean> {
    const { readFile } = process.getBuiltinModule('fs/promises')
    const text = await readFile(`${home}/dsh-lean/${name}/preset-fallback.json`, 'utf8').catch(() => '{"ids":[]}')
    return (JSON.parse(text) as { ids: string[] }).ids.includes(id)
  }

  // Another plugin may wrap this in turn, so it is switched off at unload and not taken out.
  ctx.effect(() => () => void (isLoaded = false))
  original.resolve = (id) =>
    resolve(id).catch(async (error: unknown) => {
      if (!isLoaded) throw error
      await ctx.get('loader')?.await()
      await ctx.parallel('dsh-lean/presets-wanted')
      return resolve(id).catch(async () => {
        if (await wasOurs(id ?? original.defaultId)) return resolve('standard')
        throw error
      })
    })
}

/** Records the id. A profile's first one also adds the bundle, which the user may switch off on the Plugins page. */
export async function rememberPreset(ctx: Context, id: string): Promise<void> {
  const schema = z.strictObject({ ids: z.array(z.string()).default([]), bundleAdded: z.boolean().default(false) })
  const store = openStore(ctx, { plugin: 'preset-fallback', version: 1, schema })
  if (store.read().ids.includes(id) && store.read().bundleAdded) return
  await store.update(async (stored) => {
    if (!stored.ids.includes(id)) stored.ids.push(id)
    stored.bundleAdded ||= await addBundle(ctx)
  })
}

async function addBundle(ctx: Context): Promise<boolean> {
  const manifest = {
    name: BUNDLE,
    version: '1.0.0',
    private: true,
    type: 'module',
    exports: { '.': './index.js', './locale/*.json': './locale/*.json', './package.json': './package.json' },
    dsh: { bundle: { patch: './cordis.patch.yml' } },
  }
  const meta = (locale: string) => ({
    meta: {
      title: inLocale(messages.fallbackTitle, locale),
      description: inLocale(messages.fallbackDescription, locale),
    },
  })
  const files = {
    'index.js': `export const inject = ['agentPresets']\nexport const apply = ${String(fallBackToStandard)}\n`,
    'cordis.patch.yml': JSON.stringify([{ insert: [{ id: BUNDLE, name: './index.js' }] }]),
    'locale/en.json': JSON.stringify(meta('en')),
    'locale/zh.json': JSON.stringify(meta('zh')),
    'package.json': JSON.stringify(manifest),
  }
  // Every profile resolves packages here, and pnpm, which prunes a profile's own folder, never looks here.
  const folder = join(dshHome(ctx), 'node_modules', BUNDLE)
  for (const [name, text] of Object.entries(files)) await writeAtomic(join(folder, name), text)
  const result = await ctx.get('pluginManager')?.setBundleEnabled(BUNDLE, true)
  return result !== undefined && result.application !== 'failed'
}
