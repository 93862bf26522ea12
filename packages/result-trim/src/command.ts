import {
  type Agent,
  type Block,
  type CommandCall,
  type Context,
  type HostCheck,
  muted,
  registerCommand,
  type Report,
  type Store,
  type Subcommand,
  type TrimmedResult,
  warning,
} from '@dsh-lean/core/internal'
import type { Settings, Stored } from './config.ts'
import { messages } from './locales/index.ts'
import { COMMAND, PLUGIN } from './names.ts'

interface Parts {
  host: HostCheck
  store: Store<Stored>
  settings: () => Settings
}

const savedBy = (results: readonly TrimmedResult[]) => results.reduce((sum, { savedTokens }) => sum + savedTokens, 0)

export function mountCommand(ctx: Context, { host, store, settings }: Parts): void {
  function status(agent: Agent): Report {
    const trimmed = ctx.get('leanResultTrim')?.trimmed(agent) ?? []
    const state = settings().enabled ? messages.on : messages.off
    const problem = store.problem()
    return {
      title: trimmed.length > 0 ? messages.saved(state, savedBy(trimmed)) : messages.nothingYet(state),
      blocks: [...savings(trimmed), ...(problem ? [warning(problem)] : []), ...host.warnings()],
    }
  }

  async function switchTo(enabled: boolean): Promise<Report> {
    await store.update((stored) => void (stored.enabled = enabled))
    return { title: enabled ? messages.switchedOn : messages.switchedOff, blocks: [muted(messages.historyStays)] }
  }

  const subcommands: Subcommand<CommandCall>[] = [
    { path: '', aliases: ['status'], summary: messages.showSavings, run: (_, { agent }) => status(agent) },
    { path: 'on', summary: messages.switchOn, run: () => switchTo(true) },
    { path: 'off', summary: messages.switchOff, run: () => switchTo(false) },
  ]
  const { description } = messages
  registerCommand(ctx, { plugin: PLUGIN, name: COMMAND, description, hint: '[on|off]', subcommands })
}

function savings(trimmed: readonly TrimmedResult[]): Block[] {
  if (trimmed.length === 0) return []
  const rows = [...Map.groupBy(trimmed, ({ tool }) => tool)]
    .toSorted(([, a], [, b]) => savedBy(b) - savedBy(a))
    .map(([tool, results]) => [tool, results.length, savedBy(results)])
  return [
    { kind: 'table', head: [messages.tool, messages.results, messages.tokensSaved], rows },
    muted(messages.recurs),
  ]
}
