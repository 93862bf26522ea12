import {
  type Block,
  type CommandCall,
  didYouMean,
  isWithin,
  type Subcommand,
  type Text,
  UserError,
  warning,
} from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import type { Access } from '../run/needs.ts'

export type Command = Subcommand<CommandCall>

/** Takes the one flag that a command knows out of its words, wherever it stands. */
export function takeFlag(typed: readonly string[], flag: string): { words: [string, ...string[]]; flagged: boolean } {
  const stray = typed.find((word) => word.startsWith('--') && word !== flag)
  if (stray) throw new UserError(messages.unknownOption(stray, didYouMean(stray, [flag])))
  const [name, ...rest] = typed.filter((word) => word !== flag)
  if (name === undefined) throw new UserError(messages.nameASkill)
  return { words: [name, ...rest], flagged: typed.includes(flag) }
}

/** As `takeFlag`, for a command that takes one word beside its flag. */
export function takeOne(typed: readonly string[], flag: string): { word: string; flagged: boolean } {
  const { words, flagged } = takeFlag(typed, flag)
  if (words.length > 1) throw new UserError(messages.oneAtATime)
  return { word: words[0], flagged }
}

export const listOrNone = (items: readonly string[], separator = ', '): Text => items.join(separator) || messages.none

export function permissionBlocks({ skill, grants, location }: Access): Block[] {
  const onOff = (enabled: boolean) => (enabled ? messages.on : messages.switchedOff)
  const outside = grants.read.filter((path) => !isWithin(location.directory, path))
  const flag = (message: (paths: string) => Text, paths: string[]) =>
    paths.length > 0 ? [warning(message(paths.join(', ')))] : []
  return [
    {
      kind: 'facts',
      rows: [
        [messages.folder, skill.folder],
        [messages.scripts, listOrNone(skill.actions.map(({ script }) => script))],
        [messages.reads, grants.read.join('\n') || messages.onlyItsFolder],
        [messages.writes, grants.write.join('\n') || messages.nothing],
        [messages.network, onOff(grants.network)],
        [messages.shellScripts, onOff(skill.permissions.shell.enabled)],
        [messages.variables, listOrNone(skill.permissions.env)],
      ],
    },
    ...flag(messages.outsideWorkspace, outside),
    ...flag(messages.withheldHere, grants.withheld),
  ]
}
