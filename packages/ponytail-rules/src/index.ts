import { checkHost, type Context } from '@dsh-lean/core/internal'
import { serveChip } from './chip.ts'
import { mountCommand, ponytailService } from './commands/index.ts'
import type { Options } from './config.ts'
import { mountStopPhrase } from './level/stop.ts'
import { messages } from './locales/index.ts'
import { openPonytail } from './ponytail.ts'
import { mountRules } from './rules/delivery.ts'
import { serveSettings } from './settings.ts'
import { mountSkills } from './skills/provider.ts'

export { Config } from './config.ts'
export { PLUGIN as name } from './names.ts'
export const inject: string[] = ['systemPrompt']

export async function apply(ctx: Context, options: Options): Promise<void> {
  const host = await checkHost(ctx, {
    sessionState: messages.withoutSessionState,
    workingDirectory: messages.withoutWorkingDirectory,
    ...(options.placement === 'section' && { promptText: messages.withoutSections }),
    ...(options.skills && { skills: messages.withoutSkills }),
  })
  if (!host) return
  const ponytail = openPonytail(ctx, options)
  mountStopPhrase(ponytail)
  const routeOf = mountRules(ponytail)
  if (options.skills) mountSkills(ponytail)
  if (options.command) mountCommand(ponytail, host, routeOf)
  serveChip(ponytail)
  serveSettings(ponytail)
  ctx.provide('leanPonytail', ponytailService(ponytail))
}
