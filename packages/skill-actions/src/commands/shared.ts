import {
  type Block,
  type CommandCall,
  didYouMean,
  isWithin,
  joinText,
  type Subcommand,
  t,
  type Text,
  UserError,
  warning,
} from '@dsh-lean/core/internal'
import type { Skill } from '../format/skill.ts'
import type { State } from '../library/standing.ts'
import type { Grants } from '../run/grants.ts'

export type Command = Subcommand<CommandCall>

export const SKILL: Text = t('Skill', '技能')

export const STATES: Record<State, Text> = {
  auto: t('auto', '自动'),
  manual: t('manual', '手动'),
  off: t('off', '已停用'),
  'out of scope': t('out of scope', '不在范围内'),
  waiting: t('waiting', '等待信任'),
  shadowed: t('shadowed', '被覆盖'),
}

/** Takes the one flag that a command knows out of its words, wherever it stands. */
export function takeFlag(typed: readonly string[], flag: string): { words: [string, ...string[]]; flagged: boolean } {
  const stray = typed.find((word) => word.startsWith('--') && word !== flag)
  if (stray) throw new UserError(t(`Unknown option ${stray}.`, `未知选项 ${stray}。`), didYouMean(stray, [flag]))
  const [name, ...rest] = typed.filter((word) => word !== flag)
  if (name === undefined) throw new UserError(t('Name a skill.', '请指定技能名称。'))
  return { words: [name, ...rest], flagged: typed.includes(flag) }
}

export function permissionBlocks(skill: Skill, grants: Grants, workspace: string): Block[] {
  const onOff = (enabled: boolean) => (enabled ? t('on', '开') : t('off', '关'))
  const outside = [...new Set([...grants.read, ...grants.write])].filter((path) => !isWithin(workspace, path))
  const flag = (label: Text, paths: string[]) =>
    paths.length > 0 ? [warning(joinText([label, paths.join(', ')]))] : []
  return [
    {
      kind: 'facts',
      rows: [
        [t('Folder', '文件夹'), skill.folder],
        [t('Scripts', '脚本'), skill.actions.map(({ script }) => script).join(', ') || t('none', '无')],
        [t('Reads', '读取'), grants.read.join('\n') || t('only its folder and its runtime', '仅自身文件夹和运行时')],
        [t('Writes', '写入'), grants.write.join('\n') || t('nothing', '无')],
        [t('Network', '网络'), onOff(grants.network)],
        [t('Shell scripts', 'Shell 脚本'), onOff(skill.permissions.shell.enabled)],
      ],
    },
    ...flag(t('Outside the workspace: ', '位于工作区之外：'), outside),
    ...flag(t("Withheld by this session's sandbox: ", '被本会话的沙箱拒绝：'), grants.withheld),
  ]
}
