import {
  Blocks,
  Card,
  CLIENT_SERVICES,
  type ClientContext,
  type CommandViewProps,
  mountCommandCard,
  mountSettingsForm,
  type Report,
  useRpc,
} from '@dsh-lean/core/internal/client'
import { COMMAND, PLUGIN } from '../names.ts'

export const inject: string[] = CLIENT_SERVICES

export function apply(ctx: ClientContext): Promise<void> {
  function CommandView({ node: { args, outcome }, sessionId, preset, children }: CommandViewProps) {
    const { value: status } = useRpc<Report>(ctx, PLUGIN, 'status', sessionId, `${preset} ${outcome?.kind}`)
    const showsStatus = preset !== undefined && outcome?.kind === 'success' && !/help|-h/i.test(args ?? '')
    if (!showsStatus || !status) return children
    return (
      <Card label={`/${COMMAND}${args ?? ''}`} title={status.title}>
        <Blocks blocks={status.blocks ?? []} />
      </Card>
    )
  }

  mountSettingsForm(ctx, PLUGIN)
  return mountCommandCard(ctx, PLUGIN, CommandView)
}
