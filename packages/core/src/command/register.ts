import { z } from 'zod'
import { causeOf, logWarning, UserError } from '../errors.ts'
import { serveRpc } from '../host/rpc.ts'
import type { Agent, CommandInvocation, Context } from '../host/types.ts'
import { type Report, toPlainText } from '../report.ts'
import { dispatch, type Subcommand } from './dispatch.ts'

export interface CommandCall {
  agent: Agent
  signal: AbortSignal
  commandId: string
}

export interface Command {
  plugin: string
  name: string
  description: string
  hint: string
  /** False keeps what the user typed out of the session log. */
  recordInput?: boolean
  subcommands: readonly Subcommand<CommandCall>[]
}

/** Cards are kept in memory. An older one, or one from before a restart, shows the logged text. */
const MAX_CARDS = 200

/** Adds a slash command, and serves its reports to the card in the web UI, where the host has either. */
export function registerCommand(ctx: Context, { plugin, subcommands, hint, ...definition }: Command): void {
  const cards = new Map<string, Report>()

  async function handler({ agent, signal, commandId, rawInput }: CommandInvocation) {
    const { kind, report } = await dispatch(definition.name, subcommands, rawInput, { agent, signal, commandId }).then(
      (answer) => ({ kind: 'success' as const, report: answer }),
      (error: unknown) => ({
        kind: 'error' as const,
        report: { title: error instanceof UserError ? error.text : causeOf(error) },
      }),
    )
    cards.set(commandId, report)
    for (const id of [...cards.keys()].slice(0, -MAX_CARDS)) cards.delete(id)
    return { kind, text: toPlainText(report) }
  }

  ctx.inject(['commands'], (scope) => {
    try {
      scope.commands.register({ ...definition, input: { hint }, handler })
    } catch (error) {
      logWarning(ctx, `${plugin} runs without /${definition.name}: ${causeOf(error)}`)
      return
    }
    serveRpc(scope, `${plugin}.cards`, {
      command: () => definition.name,
      report: (commandId) => cards.get(z.string().parse(commandId)) ?? null,
    })
  })
}
