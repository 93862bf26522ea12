import { checkHost, type Context, hostHas, openStore, serveSettingsForm } from '@dsh-lean/core/internal'
import { mountCommand } from './command.ts'
import { Config, type Settings, Stored } from './config.ts'
import { mountTrimming } from './host.ts'
import { messages } from './locales/index.ts'
import { PLUGIN } from './names.ts'
import { projectLedger } from './session.ts'

export const name: string = PLUGIN
export const inject: string[] = ['tools']
export { Config }

export async function apply(ctx: Context, config: Settings): Promise<void> {
  const host = await checkHost(ctx, { sessionState: messages.nothingTrimmed })
  if (!host) return
  const store = openStore(ctx, { plugin: PLUGIN, version: 1, schema: Stored })
  const settings = () => ({ ...config, enabled: store.read().enabled ?? config.enabled })
  const ledgerOf = projectLedger(ctx)

  mountTrimming(ctx, ledgerOf, settings)
  mountCommand(ctx, { host, store, settings })
  serveSettingsForm(ctx, {
    plugin: PLUGIN,
    schema: Config.schema,
    labels: { enabled: messages.enabled, references: messages.references, skipTools: messages.skipTools },
    current: settings,
    async afterSave(keys) {
      if (keys.includes('enabled')) await store.update((stored) => void (stored.enabled = undefined))
    },
  })
  ctx.provide('leanResultTrim', { trimmed: (agent) => (hostHas(ctx, 'sessionState') ? ledgerOf(agent).trimmed : []) })
}
