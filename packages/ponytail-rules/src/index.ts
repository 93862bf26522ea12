import type { Context } from '@dsh-lean/core/internal'
import { serveChip } from './chip.ts'
import { mountCommand, ponytailService } from './commands/index.ts'
import type { Options } from './config.ts'
import { mountStopPhrase } from './level/stop.ts'
import { openPonytail } from './ponytail.ts'
import { mountRules } from './rules/delivery.ts'
import { mountSkills } from './skills/provider.ts'

export { Config } from './config.ts'
export { PLUGIN as name } from './name.ts'
export const inject: string[] = ['systemPrompt']

export function apply(ctx: Context, options: Options): void {
  const ponytail = openPonytail(ctx, options)
  mountStopPhrase(ponytail)
  const routeOf = mountRules(ponytail)
  if (options.skills) mountSkills(ponytail)
  if (options.command) mountCommand(ponytail, routeOf)
  serveChip(ponytail)
  ctx.provide('leanPonytail', ponytailService(ponytail))
}
