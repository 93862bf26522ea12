import {
  addStyles,
  Card,
  CLIENT_SERVICES,
  type ClientContext,
  type CommandViewProps,
  mountCommandCard,
  mountSettingsForm,
  mountToolView,
  mountToolViewAfterTurn,
  type ToolViewProps,
} from '@dsh-lean/core/internal/client'
import { announcedId, listedIds } from '../handle.ts'
import { messages } from '../locales/index.ts'
import { PLUGIN, TOOL } from '../names.ts'
import { Failure, PromptCard, PromptList } from './prompt-card.tsx'
import { STYLES } from './styles.ts'

export const inject: string[] = CLIENT_SERVICES

export function apply(ctx: ClientContext): Promise<void> {
  function ToolView({ call: { callId, result } }: ToolViewProps) {
    if (!result) return <Card label={TOOL} title={messages.building} />
    const id = announcedId(result)
    if (id !== undefined) return <PromptCard ctx={ctx} label={TOOL} id={id} />
    return (
      <Card label={TOOL} title={messages.notBuilt} failed={result.isError}>
        <Failure ctx={ctx} callId={callId} logged={result.text} />
      </Card>
    )
  }

  function CommandView({ node: { outcome }, children }: CommandViewProps) {
    const text = outcome?.kind === 'success' ? (outcome.text ?? '') : ''
    const id = announcedId({ text })
    if (id !== undefined) return <PromptCard ctx={ctx} label="/ask-powerful" id={id} />
    const ids = listedIds(text)
    return ids.length > 0 ? <PromptList ctx={ctx} ids={ids} problems={text.split('\n\n').slice(2)} /> : children
  }

  addStyles(ctx, STYLES)
  mountToolView(ctx, TOOL, ToolView)
  mountToolViewAfterTurn(ctx, TOOL, ToolView)
  mountSettingsForm(ctx, PLUGIN)
  return mountCommandCard(ctx, PLUGIN, CommandView)
}
