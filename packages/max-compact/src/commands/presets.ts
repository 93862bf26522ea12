// `/mc preset`: the host's presets, and the user's clones of them.
import { type Block, listRows, muted, type Report, type Text, UserError, warning } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import type { Commands, Plugin } from './change.ts'

/** The host's own presets are named only by its page. One that is not here shows its id. */
const OFFICIAL_NAMES: Record<string, Text> = {
  standard: messages.standardPreset,
  ptc: messages.ptcPreset,
  minimal: messages.minimalPreset,
  cordis: messages.creatorPreset,
}

export function presetCommands(plugin: Plugin): Commands {
  const { clones } = plugin
  return [
    {
      path: 'preset',
      aliases: ['preset list', 'preset show'],
      args: '[id]',
      summary: messages.helpPresets,
      run: ({ words: [id] }) => (id === undefined ? list(plugin) : show(plugin, id)),
    },
    {
      path: 'preset clone',
      args: '<source> <id> [name…]',
      summary: messages.helpClone,
      async run(args) {
        const [source = '', typed = ''] = args.words
        const { id, from } = await clones.add(source, typed.toLowerCase(), args.text(2) || undefined)
        return { title: messages.cloned(id, from), blocks: [muted(messages.reloadPicker)] }
      },
    },
    {
      path: 'preset toggle',
      args: '<id> <row> [on|off]',
      summary: messages.helpToggle,
      async run({ words: [id = '', row = '', state] }) {
        if (state !== undefined && !/^(on|off)$/i.test(state)) throw new UserError(messages.onOrOff(state))
        const { path, enabled, idleGroup } = await clones.toggle(
          id,
          row,
          state === undefined ? undefined : /on/i.test(state),
        )
        return {
          title: messages.toggled(path, enabled ? messages.on : messages.off, id),
          blocks: [
            ...(enabled && idleGroup ? [warning(messages.groupIsOff(idleGroup))] : []),
            muted(messages.openSessionsKeepRows),
          ],
        }
      },
    },
    {
      path: 'preset rm',
      args: '<id>',
      summary: messages.helpPresetRm,
      async run(args) {
        const id = args.text().toLowerCase()
        await clones.remove(id)
        return {
          title: messages.presetRemoved(id),
          blocks: [muted(messages.reloadPicker), muted(messages.openSessionsKeepRows)],
        }
      },
    },
  ]
}

export function cloneWarnings({ clones }: Plugin): Block[] {
  return [...clones.problems].map(([id, problem]) => warning(messages.presetProblem(id, problem)))
}

async function list(plugin: Plugin): Promise<Report> {
  const presets = await plugin.clones.requirePresets().list()
  const rows = presets.map(({ id, name, official }) => {
    const from = plugin.settings.chosen().presets.find((clone) => clone.id === id)?.from
    const kind = from ? messages.managed(from) : official ? messages.official : messages.external
    return [id, name ?? OFFICIAL_NAMES[id] ?? id, kind]
  })
  const broken = presets.flatMap(({ id, broken: problem }) =>
    problem ? warning(messages.presetProblem(id, problem)) : [],
  )
  return {
    title: messages.presetList,
    blocks: [{ kind: 'table', head: ['id', messages.name, messages.kind], rows }, ...broken, ...cloneWarnings(plugin)],
  }
}

async function show({ clones }: Plugin, typed: string): Promise<Report> {
  const { id } = await clones.find(typed)
  const rows = listRows(await clones.requirePresets().read(id)).map(({ path, plugin, enabled }) => {
    const state = typeof enabled === 'string' ? messages.offWhen(enabled) : enabled ? messages.on : messages.off
    return [path, state, plugin]
  })
  const head = [messages.row, messages.state, messages.plugin]
  return { title: messages.rowsOf(id), blocks: [{ kind: 'table', filterable: true, head, rows }] }
}
