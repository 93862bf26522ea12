import {
  CLIENT_SERVICES,
  type ClientContext,
  mountCommandCard,
  mountSettingsForm,
} from '@dsh-lean/core/internal/client'
import { PLUGIN } from '../names.ts'

export const inject: string[] = CLIENT_SERVICES

export function apply(ctx: ClientContext): Promise<void> {
  mountSettingsForm(ctx, PLUGIN)
  return mountCommandCard(ctx, PLUGIN)
}
