import {
  type Args,
  type CommandCall,
  type HostCheck,
  type PonytailService,
  registerCommand,
  type Report,
  type Subcommand,
  type Text,
  UserError,
} from '@dsh-lean/core/internal'
import { type Level, requireLevel } from '../level/levels.ts'
import { messages } from '../locales/index.ts'
import { LEVELS, PLUGIN } from '../names.ts'
import type { Ponytail } from '../ponytail.ts'
import type { RouteOf } from '../rules/delivery.ts'
import { init } from './init.ts'
import { setBaseline, setDefault, setLevel, setSessionLevel, usualLevel } from './set.ts'
import { skills } from './skills.ts'
import { levels, status } from './status.ts'
import { isTask, runTask } from './task.ts'

const REVIEW: Report = { title: messages.reviewIsSkill, blocks: [{ kind: 'text', text: messages.howToReview }] }

export function mountCommand(ponytail: Ponytail, host: HostCheck, routeOf: RouteOf): void {
  const showStatus: Subcommand<CommandCall>['run'] = (_, { agent }) => status(ponytail, agent, host, routeOf)
  const setter = (path: string, summary: Text, level: () => Level): Subcommand<CommandCall> => ({
    path,
    args: '[--session]',
    summary,
    run: (args, { agent }) => (hasFlag(args, '--session') ? setSessionLevel : setLevel)(ponytail, agent, level()),
  })
  const subcommands: Subcommand<CommandCall>[] = [
    { path: '', summary: messages.helpBare, run: showStatus },
    { path: 'status', summary: messages.helpStatus, run: showStatus },
    ...LEVELS.map((level) => setter(level, messages[level], () => level)),
    setter('on', messages.helpOn, () => usualLevel(ponytail)),
    {
      path: 'init',
      args: '[--vendor]',
      summary: messages.helpInit,
      run: (args, { agent }) => init(ponytail, agent, hasFlag(args, '--vendor')),
    },
    {
      path: 'default',
      args: '<level>',
      summary: messages.helpDefault,
      run: (args, { agent }) => setDefault(ponytail, agent, requireLevel(args.text())),
    },
    {
      path: 'baseline',
      args: '<level>',
      summary: messages.helpBaseline,
      run: (args, { agent }) => setBaseline(ponytail, agent, requireLevel(args.text())),
    },
    { path: 'skills', summary: messages.helpSkills, run: (_, { agent }) => skills(ponytail, agent) },
    { path: 'review', summary: messages.helpReview, run: () => REVIEW },
  ]
  const words = ['help', ...subcommands.flatMap(({ path }) => path || [])]
  registerCommand(ponytail.ctx, {
    plugin: PLUGIN,
    name: ponytail.options.commandName,
    description: messages.description,
    hint: messages.hint,
    subcommands,
    freeText: (input, { agent }) => (isTask(input, words) ? runTask(ponytail, agent, input.trim()) : undefined),
  })
}

function hasFlag({ words: [word] }: Args, flag: string): boolean {
  if (word === undefined || word.toLowerCase() === flag) return word !== undefined
  throw new UserError(messages.notAnOption(word, flag))
}

/** What other plugins' commands may call. */
export function ponytailService(ponytail: Ponytail): PonytailService {
  return {
    levels: async (agent) => levels(ponytail, agent),
    setSessionLevel: async (agent, level) => setSessionLevel(ponytail, agent, requireLevel(level)),
    setBaseline: async (agent, level) => setBaseline(ponytail, agent, requireLevel(level)),
    skills: (agent) => skills(ponytail, agent),
  }
}
