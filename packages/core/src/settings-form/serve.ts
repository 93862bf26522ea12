import { z } from 'zod'
import { hostHas } from '../host/features.ts'
import { serveRpc } from '../host/rpc.ts'
import type { Context } from '../host/types.ts'
import type { Text } from '../report.ts'
import { configValue, fieldsOf, withValue } from './fields.ts'

export interface SettingsForm {
  plugin: string
  schema: z.ZodType
  /** A few words for each config key, by its dotted name. */
  labels: Record<string, Text>
  /** The values in force, in the shape of the config. */
  current(): unknown
  /** Runs once the row is saved. A plugin whose commands store values that win over the row drops them here. */
  afterSave?(keys: string[]): Promise<void>
}

const Entered = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]))

/** Serves the form on the plugin's entry of the Plugins page. The host saves it in the plugin's row and reloads the plugin. */
export function serveSettingsForm(ctx: Context, form: SettingsForm): void {
  const fields = () => fieldsOf(form.schema, form.current(), form.labels)

  async function edit(keys: string[], change: Parameters<Context['configEditor']['edit']>[1]): Promise<void> {
    const [editor, row] = [ctx.get('configEditor'), ctx.fiber.entry]
    if (!editor || !row) throw new Error('this host has no config editor')
    await editor.edit(row, change)
    await form.afterSave?.(keys)
  }

  serveRpc(ctx, form.plugin, {
    settings: () => (hostHas(ctx, 'settingsForm') ? fields() : null),
    'save-settings'(payload) {
      const entered = Entered.parse(payload)
      const changed = fields().filter(({ key }) => key in entered)
      return edit(Object.keys(entered), (config) =>
        changed.reduce(
          (next, field) => withValue(next, field.key, configValue(field, entered[field.key] ?? null)),
          config,
        ),
      )
    },
    'reset-settings': () =>
      edit(
        fields().map(({ key }) => key),
        (_, inherited) => inherited,
      ),
  })
}
