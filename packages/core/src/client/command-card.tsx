import type { ComponentType, ReactNode } from 'react'
import { type Report, t } from '../report.ts'
import {
  callRpc,
  type ClientContext,
  type CommandNode,
  type ComposerProps,
  mountAtComposer,
  mountSlot,
  useRpc,
} from './host.tsx'
import { Blocks, Card } from './report-view.tsx'

export interface CommandViewProps {
  node: CommandNode
  sessionId: string
  /** The ordinary card, for the commands that the view has nothing to add to. */
  children: ReactNode
}

/** Draws the plugin's `registerCommand` reports as cards, in a blank session too. `View` may wrap or replace them. */
export async function mountCommandCard(
  ctx: ClientContext,
  plugin: string,
  View: ComponentType<CommandViewProps> = ({ children }) => children,
): Promise<void> {
  const channel = `${plugin}.cards`
  // The name can be configured, and there is none if another plugin owns it.
  const command = await callRpc<string>(ctx, channel, 'command').catch(() => undefined)
  if (command === undefined) return

  function ReportCard({ node: { commandId, args, outcome } }: { node: CommandNode }) {
    const live = useRpc<Report>(ctx, channel, 'report', commandId, outcome?.kind)
    const { title, blocks = [] } = live ?? (outcome ? fromLog(outcome.text ?? '') : { title: t('Running…', '运行中…') })
    return (
      <Card label={`/${command}${args ?? ''}`} title={title} failed={outcome?.kind === 'error'}>
        {live !== undefined && <Blocks blocks={blocks} />}
      </Card>
    )
  }

  function CommandView({ node, sessionId }: Omit<CommandViewProps, 'children'>) {
    return (
      <View node={node} sessionId={sessionId}>
        <ReportCard node={node} />
      </View>
    )
  }

  // The host shows no transcript until the first message, and that is where commands are first tried.
  function BlankSessionDock({ sessionId, isBlank, nodes }: ComposerProps) {
    if (!isBlank) return null
    const last = nodes.findLast((node) => node.kind === 'command')
    if (last?.name !== command || !last) return null
    return (
      <div className="lean-dock">
        <CommandView key={last.commandId} node={last} sessionId={sessionId} />
      </div>
    )
  }

  mountSlot(ctx, { name: 'conversation.chat.commandview', key: command }, CommandView)
  mountAtComposer(ctx, 'dock', plugin, BlankSessionDock)
}

function fromLog(text: string): Report {
  const [title = '', ...rest] = text.split('\n\n')
  return { title, blocks: rest.length > 0 ? [{ kind: 'code', text: rest.join('\n\n') }] : [] }
}
