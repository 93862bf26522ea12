import { CLIENT_SERVICES, type ClientContext, mountCommandCard, mountToolView } from '@dsh-lean/core/internal/client'
import { RunCard } from './run-card.tsx'

export const inject: string[] = CLIENT_SERVICES

export function apply(ctx: ClientContext): Promise<void> {
  mountToolView(ctx, 'skill_run', RunCard)
  return mountCommandCard(ctx, 'skill-actions')
}
