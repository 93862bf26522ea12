import {
  type Agent,
  type CommandCall,
  type Context,
  joinText,
  registerCommand,
  type Report,
  type Subcommand,
  t,
  UserError,
  warning,
} from '@dsh-lean/core/internal'
import { historyOf } from './history.ts'
import { COMMAND, type Mode, MODES, PLUGIN } from './modes.ts'
import type { Opening } from './opening.ts'
import type { Preset } from './preset.ts'
import { statusReport, TASKS } from './status.ts'

const NOT_ANCHORED = t('This session is not anchored.', '本会话未锚定。')
const HOW_TO_ANCHOR = t(
  'Pick the preset Anchored Standard before the first message of a session.',
  '请在会话的首条消息之前选择“锚定标准模式”预设。',
)

export function mountCommand(ctx: Context, preset: Preset, opening: Opening): void {
  function status(agent: Agent, anchor = opening.anchor(agent)): Report {
    const { title, blocks = [] }: Report = preset.anchors(agent)
      ? statusReport({
          anchor,
          history: historyOf(agent),
          catalog: opening.catalog(agent),
          personaOverridden: ctx.get('leanMaxCompact')?.overridesPersona(agent) === true,
        })
      : { title: NOT_ANCHORED, blocks: [{ kind: 'text', text: HOW_TO_ANCHOR }] }
    const problem = preset.problem()
    return { title, blocks: problem ? [...blocks, warning(problem)] : blocks }
  }

  // Nothing is stored here: the host logs the command, and the history reads it back.
  function override(agent: Agent, mode?: Mode): Report {
    if (!preset.anchors(agent)) throw new UserError(NOT_ANCHORED, t(' ', ''), HOW_TO_ANCHOR)
    const anchor = opening.anchor(agent)
    if (anchor.verdict) {
      throw new UserError(
        t(
          `The first message has been sent, so this session stays ${anchor.mode}. Start a new session to choose another mode.`,
          `首条消息已发出，本会话保持 ${anchor.mode} 模式。如需其他模式，请新建会话。`,
        ),
      )
    }
    return status(agent, { mode: mode ?? 'weak', overridden: mode !== undefined })
  }

  const subcommands: Subcommand<CommandCall>[] = [
    {
      path: '',
      summary: t('Show mode, phase and the evidence for the choice', '显示模式、阶段和选择依据'),
      run: (_, { agent }) => status(agent),
    },
    ...MODES.map<Subcommand<CommandCall>>((mode) => ({
      path: mode,
      summary: joinText([t('Open for this task: ', '按此类任务开场：'), TASKS[mode]]),
      run: (_, { agent }) => override(agent, mode),
    })),
    {
      path: 'auto',
      summary: t('Let the first message choose again', '恢复由首条消息决定'),
      run: (_, { agent }) => override(agent),
    },
  ]

  registerCommand(ctx, {
    plugin: PLUGIN,
    name: COMMAND,
    description: 'Show or choose how an Anchored Standard session opens',
    hint: '[spec|react|weak|auto]',
    subcommands,
  })
}
