import { checkHost, type Context, hostHas, registerCommand, serveSettingsForm } from '@dsh-lean/core/internal'
import { mountCatalog } from './activation/catalog.ts'
import { mountActivation } from './activation/mount.ts'
import { subcommands } from './commands/index.ts'
import { Config } from './config.ts'
import { openHistory } from './history.ts'
import { openLibrary } from './library/library.ts'
import { messages } from './locales/index.ts'
import { openLog } from './log.ts'
import { COMMAND, PLUGIN } from './names.ts'
import { openRunner } from './run/runner.ts'
import { type Listing, mountListing } from './tool/listing.ts'
import { mountTool } from './tool/tool.ts'

export { Config } from './config.ts'
export const name: string = PLUGIN
export const inject: string[] = ['tools', 'systemPrompt']

const NEEDS = {
  sessionState: messages.withoutSessionState,
  toolDefinition: messages.withoutTool,
  toolMask: messages.withoutTool,
  skills: messages.withoutCatalog,
  workingDirectory: messages.withoutWorkingDirectory,
}

const LABELS = {
  home: messages.homeSetting,
  mode: messages.modeSetting,
  'scope.dirs': messages.scopeDirsSetting,
  'scope.sessions': messages.scopeSessionsSetting,
  disable: messages.disableSetting,
  logLevel: messages.logLevelSetting,
  timeoutMs: messages.timeoutSetting,
  maxOutputBytes: messages.outputSetting,
}

export async function apply(ctx: Context, config: Config): Promise<void> {
  const host = await checkHost(ctx, NEEDS)
  if (!host) return
  const history = openHistory(ctx)
  const library = openLibrary(ctx, config, history)
  const log = openLog(ctx, library)
  const services = { host, history, library, log, run: openRunner(ctx, config, library, log) }

  let listing: Listing | undefined
  ctx.inject(['sessionProjections'], (scope) => {
    if (!hostHas(scope, 'sessionState')) return
    if (hostHas(scope, 'toolDefinition', 'toolMask')) {
      mountTool(scope, services)
      listing = mountListing(scope, library)
    }
    mountActivation(scope, services, listing)
    mountCatalog(scope, library)
  })
  registerCommand(ctx, {
    plugin: PLUGIN,
    name: COMMAND,
    description: messages.description,
    hint: 'init | adopt | show | trust | use | run | test | doctor | help',
    subcommands: subcommands(ctx, services, () => listing),
  })
  serveSettingsForm(ctx, { plugin: PLUGIN, schema: Config.schema, labels: LABELS, current: () => config })
}
