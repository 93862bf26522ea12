import {
  type Args,
  type CommandCall,
  type PonytailService,
  registerCommand,
  type Report,
  type Subcommand,
  t,
  type Text,
  UserError,
} from '@dsh-lean/core/internal'
import { type Level, LEVELS, requireLevel } from '../level/levels.ts'
import { PLUGIN } from '../name.ts'
import type { Ponytail } from '../ponytail.ts'
import type { RouteOf } from '../rules/delivery.ts'
import { init } from './init.ts'
import { setBaseline, setDefault, setLevel, setSessionLevel, usualLevel } from './set.ts'
import { skills } from './skills.ts'
import { levels, status } from './status.ts'

const LEVEL_SUMMARIES = {
  off: t('No rules and no skills', '不发送规则和技能'),
  lite: t('Build what is asked, and mention the simpler way', '按要求实现，并指出更简单的做法'),
  full: t('Hold every change to the least code that works', '每次改动都只写够用的最少代码'),
  ultra: t('Also question whether the change is needed', '还会质疑改动本身是否必要'),
}

const REVIEW: Report = {
  title: t('Review is a skill, not a level.', 'review 是技能，不是级别。'),
  blocks: [
    {
      kind: 'text',
      text: t('Send /ponytail-review while the level is not off.', '在级别不为 off 时发送 /ponytail-review。'),
    },
  ],
}

export function mountCommand(ponytail: Ponytail, routeOf: RouteOf): void {
  const showStatus: Subcommand<CommandCall>['run'] = (_, { agent }) => status(ponytail, agent, routeOf)
  const setter = (path: string, summary: Text, level: () => Level): Subcommand<CommandCall> => ({
    path,
    args: '[--session]',
    summary,
    run: (args, { agent }) => (hasFlag(args, '--session') ? setSessionLevel : setLevel)(ponytail, agent, level()),
  })
  registerCommand(ponytail.ctx, {
    plugin: PLUGIN,
    name: ponytail.options.commandName,
    description: 'Minimal-code rules: show or set the level',
    hint: 'lite | full | ultra | off | init | help',
    subcommands: [
      { path: '', summary: t('The same as status', '同 status'), run: showStatus },
      {
        path: 'status',
        summary: t('Level, folder, skills, problems and cost', '级别、目录、技能、问题和开销'),
        run: showStatus,
      },
      ...LEVELS.map((level) => setter(level, LEVEL_SUMMARIES[level], () => level)),
      setter('on', t('The default level, or full if that is off', '默认级别；若默认为 off 则用 full'), () =>
        usualLevel(ponytail),
      ),
      {
        path: 'init',
        args: '[--vendor]',
        summary: t('Opt this project in; --vendor also copies the text in', '为本项目启用；--vendor 同时复制规则文件'),
        run: (args, { agent }) => init(ponytail, agent, hasFlag(args, '--vendor')),
      },
      {
        path: 'default',
        args: '<level>',
        summary: t('The level of projects that have no state file', '没有 state 文件的项目所用的级别'),
        run: (args, { agent }) => setDefault(ponytail, agent, requireLevel(args.text())),
      },
      {
        path: 'baseline',
        args: '<level>',
        summary: t('The level outside opted-in projects', '未启用的项目所用的级别'),
        run: (args, { agent }) => setBaseline(ponytail, agent, requireLevel(args.text())),
      },
      {
        path: 'skills',
        summary: t('The skills and their files', '技能及其文件'),
        run: (_, { agent }) => skills(ponytail, agent),
      },
      { path: 'review', args: '[…]', summary: t('How to ask for a review', '如何请求审查'), run: () => REVIEW },
    ],
  })
}

function hasFlag({ words: [word] }: Args, flag: string): boolean {
  if (word === undefined || word.toLowerCase() === flag) return word !== undefined
  throw new UserError(t(`"${word}" is not an option here; ${flag} is.`, `此处不接受“${word}”，只接受 ${flag}。`))
}

/** What max-compact's `/mc pt` calls. */
export function ponytailService(ponytail: Ponytail): PonytailService {
  return {
    levels: async (agent) => levels(ponytail, agent),
    setSessionLevel: async (agent, level) => setSessionLevel(ponytail, agent, requireLevel(level)),
    setBaseline: async (agent, level) => setBaseline(ponytail, agent, requireLevel(level)),
    skills: (agent) => skills(ponytail, agent),
  }
}
