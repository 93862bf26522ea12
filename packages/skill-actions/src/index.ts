import { checkHost, type Context, registerCommand } from '@dsh-lean/core/internal'
import { mountCatalog } from './activation/catalog.ts'
import { mountActivation } from './activation/mount.ts'
import { subcommands } from './commands/index.ts'
import { COMMAND, type Config, PLUGIN } from './config.ts'
import { openHistory } from './history.ts'
import { openLibrary } from './library/library.ts'
import { openLog } from './log.ts'
import { openRunner } from './run/runner.ts'
import { mountListing } from './tool/listing.ts'
import { skillRunTool } from './tool/tool.ts'

export { Config } from './config.ts'
export const name: string = PLUGIN
export const inject: string[] = ['tools']

export async function apply(ctx: Context, config: Config): Promise<void> {
  const host = await checkHost(ctx, {})
  if (!host) return
  const history = openHistory(ctx)
  const library = openLibrary(ctx, config, history)
  const log = openLog(ctx, library)
  const services = { host, history, library, log, run: openRunner(ctx, config, library, log) }

  ctx.tools.register(skillRunTool(ctx, services))
  const listing = mountListing(ctx, library)
  mountActivation(ctx, services, listing)
  mountCatalog(ctx, library)
  registerCommand(ctx, {
    plugin: PLUGIN,
    name: COMMAND,
    description: 'List, write, trust, run and test skills with scripts',
    hint: 'init | use | why | run | test | trust | doctor | help',
    subcommands: subcommands(ctx, services, listing),
  })
}
