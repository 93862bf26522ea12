import { t, UserError } from '@dsh-lean/core/internal'
import type { Commands, Parts } from '../parts.ts'
import { clonePreset, removePreset, toggleRow } from './edit.ts'
import { listPresets, showPreset } from './views.ts'

function stateOf(word: string | undefined): boolean | undefined {
  if (word === undefined) return undefined
  if (/^(on|off)$/i.test(word)) return word.toLowerCase() === 'on'
  throw new UserError(t(`Expected on or off, not "${word}".`, `应为 on 或 off，而不是“${word}”。`))
}

export function presetCommands(parts: Parts): Commands {
  return [
    {
      path: 'preset',
      aliases: ['preset list', 'preset show'],
      args: '[id]',
      summary: t('List the presets, or the rows of one', '列出预设，或某个预设的行'),
      run: ({ words: [id] }) => (id === undefined ? listPresets(parts) : showPreset(parts, id)),
    },
    {
      path: 'preset clone',
      args: '<source> <id> [name…]',
      summary: t('Make a preset that follows its source', '创建一个跟随源预设的预设'),
      run(args) {
        const [source = '', id = ''] = args.words
        return clonePreset(parts, source, id, args.text(2) || undefined)
      },
    },
    {
      path: 'preset toggle',
      args: '<id> <row> [on|off]',
      summary: t('Switch a row of a clone', '开关克隆预设中的一行'),
      run: ({ words: [id = '', row = '', state] }) => toggleRow(parts, id, row, stateOf(state)),
    },
    {
      path: 'preset rm',
      args: '<id>',
      summary: t('Remove a clone', '删除克隆的预设'),
      run: (args) => removePreset(parts, args.text()),
    },
  ]
}
