import {
  CLIENT_SERVICES,
  type ClientContext,
  mountCommandCard,
  mountNoteView,
  mountSettingsForm,
  mountToolView,
  mountToolViewAfterTurn,
} from '@dsh-lean/core/internal/client'
import { PLUGIN, TOOL } from '../names.ts'
import { Notices } from './notices.tsx'
import { runCard } from './run-card.tsx'

export const inject: string[] = CLIENT_SERVICES

export function apply(ctx: ClientContext): Promise<void> {
  const RunCard = runCard(ctx)
  mountNoteView(ctx, PLUGIN, Notices)
  mountToolView(ctx, TOOL, RunCard)
  mountToolViewAfterTurn(ctx, TOOL, RunCard)
  mountSettingsForm(ctx, PLUGIN)
  return mountCommandCard(ctx, PLUGIN)
}
