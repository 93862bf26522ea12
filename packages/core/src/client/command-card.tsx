import type { ComponentType, ReactNode } from 'react'
import { messages } from '../locales/index.ts'
import { type Report, warning } from '../report.ts'
import {
  type ClientContext,
  type CommandNode,
  type ComposerProps,
  mountAfterTurn,
  mountAtComposer,
  mountSlot,
} from './host.tsx'
import { Blocks, Card } from './report-view.tsx'
import { callRpc, useRpc } from './rpc.ts'

export interface CommandViewProps {
  node: CommandNode
  sessionId: string
  /** Set only in a blank session, where the user can still change it. */
  preset?: string | null
  /** The ordinary card, for the commands that the view has nothing to add to. */
  children: ReactNode
}

/** Draws the plugin's `registerCommand` reports as cards, wherever the command was typed. `View` may wrap or replace them. */
export async function mountCommandCard(
  ctx: ClientContext,
  plugin: string,
  View: ComponentType<CommandViewProps> = ({ children }) => children,
): Promise<void> {
  // The name can be configured, and there is none if another plugin owns it. Asking also reports the page's language.
  const askName = () => callRpc<string>(ctx, plugin, 'command', ctx.locale.getSnapshot().active).catch(() => undefined)
  ctx.effect(() => ctx.locale.subscribe(() => void askName()))
  const command = await askName()
  if (command === undefined) return

  function ReportCard({ node: { commandId, args, outcome } }: { node: CommandNode }) {
    const { value, isOffline } = useRpc<Report>(ctx, plugin, 'report', commandId, outcome?.kind)
    const { title, blocks = [] } = value ?? (outcome ? fromLog(outcome.text ?? '') : { title: messages.running })
    return (
      <Card label={`/${command}${args ?? ''}`} title={title} failed={outcome?.kind === 'error'}>
        {value !== undefined && <Blocks blocks={blocks} />}
        {value === undefined && isOffline && <Blocks blocks={[warning(messages.offline), ...blocks]} />}
      </Card>
    )
  }

  function CommandView(props: Omit<CommandViewProps, 'children'>) {
    return (
      <View {...props}>
        <ReportCard node={props.node} />
      </View>
    )
  }

  // The host shows no transcript until the first message, and that is where commands are first tried.
  function BlankSessionDock({ sessionId, isBlank, preset, nodes }: ComposerProps) {
    if (!isBlank) return null
    const last = nodes.findLast((node) => node.kind === 'command')
    if (last?.name !== command || !last) return null
    return (
      <div className="lean-dock">
        <CommandView key={last.commandId} node={last} sessionId={sessionId} preset={preset} />
      </div>
    )
  }

  mountSlot(ctx, { name: 'conversation.chat.commandview', key: command }, CommandView)
  mountAtComposer(ctx, 'dock', plugin, BlankSessionDock)
  mountAfterTurn(ctx, `${plugin}-commands`, ({ sessionId, nodes }) =>
    nodes.map(
      (node) =>
        node.kind === 'command' &&
        node.data.name === command && <CommandView key={node.key} node={node.data} sessionId={sessionId} />,
    ),
  )
}

function fromLog(text: string): Report {
  const [title = '', ...rest] = text.split('\n\n')
  return { title, blocks: rest.length > 0 ? [{ kind: 'code', text: rest.join('\n\n') }] : [] }
}
