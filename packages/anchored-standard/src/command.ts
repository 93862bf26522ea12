import {
  type Agent,
  type CommandCall,
  type Context,
  type HostCheck,
  joinText,
  registerCommand,
  type Report,
  serveRpc,
  type Subcommand,
  UserError,
  warning,
} from '@dsh-lean/core/internal'
import { z } from 'zod'
import type { Anchor } from './anchor.ts'
import { messages } from './locales/index.ts'
import { type Mode, MODES } from './modes.ts'
import { COMMAND, PLUGIN } from './names.ts'
import type { Opening } from './opening.ts'
import type { Preset } from './preset.ts'
import { statusReport } from './status.ts'

export function mountCommand(ctx: Context, host: HostCheck, preset: Preset, opening: Opening): void {
  function status(agent: Agent, anchor?: Anchor): Report {
    const personaOverridden = ctx.get('leanMaxCompact')?.overridesPersona(agent) === true
    const { title, blocks = [] }: Report = preset.anchors(agent)
      ? statusReport(anchor ?? opening.anchor(agent), opening.situation(agent), personaOverridden)
      : { title: messages.notAnchored, blocks: [{ kind: 'text', text: messages.howToAnchor }] }
    const problem = preset.problem()
    return { title, blocks: [...blocks, ...(problem ? [warning(problem)] : []), ...host.warnings()] }
  }

  // Nothing is stored here: the host logs the command, and the history reads it back.
  function override(agent: Agent, mode?: Mode): Report {
    if (!preset.anchors(agent)) throw new UserError(joinText([messages.notAnchored, messages.howToAnchor], ' '))
    const anchor = opening.anchor(agent)
    if (anchor.verdict) throw new UserError(messages.tooLate(anchor.mode))
    return status(agent, { mode: mode ?? 'weak', overridden: mode !== undefined })
  }

  const subcommands: Subcommand<CommandCall>[] = [
    { path: '', summary: messages.showStatus, run: (_, { agent }) => status(agent) },
    ...MODES.map<Subcommand<CommandCall>>((mode) => ({
      path: mode,
      summary: messages.openFor(messages[mode]),
      run: (_, { agent }) => override(agent, mode),
    })),
    { path: 'auto', summary: messages.chooseAgain, run: (_, { agent }) => override(agent) },
  ]

  const hint = '[spec|react|weak|auto]'
  registerCommand(ctx, { plugin: PLUGIN, name: COMMAND, description: messages.description, hint, subcommands })
  // Until the first message the user can pick another preset under the card, which then shows this instead.
  serveRpc(ctx, PLUGIN, {
    status(sessionId) {
      const agent = ctx.get('agents')?.get(z.string().parse(sessionId) as Agent['id'])
      return agent && opening.situation(agent).history.firstMessage === null ? status(agent) : null
    },
  })
}
