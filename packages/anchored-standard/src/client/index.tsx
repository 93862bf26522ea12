import { CLIENT_SERVICES, type ClientContext, mountCommandCard } from '@dsh-lean/core/internal/client'

export const inject: string[] = CLIENT_SERVICES

export function apply(ctx: ClientContext): Promise<void> {
  return mountCommandCard(ctx, 'anchored-standard')
}
