import { CLIENT_SERVICES, type ClientContext, mountCommandCard, mountToolView } from '@dsh-lean/core/internal/client'
import { CALL } from '../lazy/gateway-schemas.ts'
import { mountCallView } from './call-view.tsx'

export const inject: string[] = CLIENT_SERVICES

export async function apply(ctx: ClientContext): Promise<void> {
  mountToolView(ctx, CALL, mountCallView(ctx))
  await mountCommandCard(ctx, 'max-compact')
}
