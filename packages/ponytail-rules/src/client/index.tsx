import {
  Blocks,
  Card,
  CLIENT_SERVICES,
  type ClientContext,
  mountCommandCard,
  mountNoteView,
  mountSettingsForm,
  type NoteViewProps,
  useSay,
} from '@dsh-lean/core/internal/client'
import { messages } from '../locales/index.ts'
import { PLUGIN, STOP_NOTE } from '../names.ts'
import { mountChip, useCommand } from './chip.tsx'

export const inject: string[] = CLIENT_SERVICES

export function apply(ctx: ClientContext): Promise<void> {
  function StopCard({ topics }: NoteViewProps) {
    const [say, command] = [useSay(), useCommand(ctx)]
    // A note of release 0.1.0 has no topic that says what it switched off.
    if (topics.length === 0) return null
    const title = topics.includes('project') ? messages.setForProject('off') : messages.setForSession('off')
    const advice = topics.includes('unsaved') ? messages.stateNotSaved : messages.howToResume
    return (
      <Card label={say(messages.switchedOff)} title={title}>
        {command && <Blocks blocks={[{ kind: 'text', text: advice(command), tone: 'muted' }]} />}
      </Card>
    )
  }

  mountChip(ctx)
  mountNoteView(ctx, STOP_NOTE, StopCard)
  mountSettingsForm(ctx, PLUGIN)
  return mountCommandCard(ctx, PLUGIN)
}
