import { z } from 'zod'
import { causeOf, logWarning, textOfError } from '../errors.ts'
import { setUiLocale, uiLocale } from '../host/locale.ts'
import { dataPath } from '../host/paths.ts'
import { serveRpc } from '../host/rpc.ts'
import type { Agent, CommandInvocation, Context } from '../host/types.ts'
import { inLocale, type Report, type Text, toPlainText } from '../report.ts'
import { openCards } from './cards.ts'
import { dispatch, type Subcommand } from './dispatch.ts'

export interface CommandCall {
  agent: Agent
  signal: AbortSignal
  commandId: string
}

export interface Command {
  plugin: string
  name: string
  /** What the `/` menu says, in the page's language. */
  description: Text
  hint: Text
  /** False keeps what the user typed out of the session log. */
  recordInput?: boolean
  subcommands: readonly Subcommand<CommandCall>[]
  /** Sees the input first, and answers it if it is free text rather than a subcommand. */
  freeText?(input: string, call: CommandCall): Report | Promise<Report> | undefined
}

/** Adds a slash command, and serves its reports to the card in the web UI, where the host has either. */
export function registerCommand(ctx: Context, command: Command): void {
  const { plugin, name, subcommands, recordInput } = command
  const cards = openCards(dataPath(ctx, 'cards', plugin))

  async function handler({ agent, signal, commandId, rawInput }: CommandInvocation) {
    const call = { agent, signal, commandId }
    const run = async () => command.freeText?.(rawInput, call) ?? dispatch(name, subcommands, rawInput, call)
    const { kind, report } = await run().then(
      (answer) => ({ kind: 'success' as const, report: answer }),
      (error: unknown) => ({ kind: 'error' as const, report: { title: textOfError(error) } }),
    )
    cards.save(commandId, report).catch((error: unknown) => ctx.logger.warn(causeOf(error)))
    return { kind, text: toPlainText(report) }
  }

  ctx.inject(['commands'], (scope) => {
    function register() {
      const [description, hint] = [inLocale(command.description, uiLocale()), inLocale(command.hint, uiLocale())]
      return scope.commands.register({ name, description, input: { hint }, recordInput, handler })
    }
    let unregister: () => void
    try {
      unregister = register()
    } catch (error) {
      logWarning(ctx, `${plugin} runs without /${name}: ${causeOf(error)}`)
      return
    }
    serveRpc(scope, plugin, {
      command(locale) {
        if (locale !== uiLocale()) {
          setUiLocale(z.string().parse(locale))
          unregister()
          unregister = register()
        }
        return name
      },
      report: (commandId) => cards.load(commandId),
    })
  })
}
