import { join } from 'node:path'
import {
  causeOf,
  type Context,
  dshHome,
  logWarning,
  profileName,
  registerCommand,
  serveRpc,
} from '@dsh-lean/core/internal'
import { z } from 'zod'
import { subcommands } from './command.ts'
import type { Settings } from './config.ts'
import { openDesk } from './desk.ts'
import { PLUGIN } from './names.ts'
import { openArchive } from './store/archive.ts'
import { diskShelf, memoryShelf } from './store/shelf.ts'
import { askTool } from './tool.ts'

export { Config } from './config.ts'
export const name: string = PLUGIN
export const inject: string[] = ['tools']

export function apply(ctx: Context, settings: Settings): void {
  const folder = join(dshHome(ctx), 'dsh-lean', profileName(ctx), PLUGIN)
  const archive = openArchive(settings.store === 'disk' ? diskShelf(folder) : memoryShelf())
  archive.prune().catch((error: unknown) => logWarning(ctx, causeOf(error)))
  const desk = openDesk(ctx, archive, settings)

  ctx.tools.register(askTool(ctx, desk))
  registerCommand(ctx, {
    plugin: PLUGIN,
    name: 'ask-powerful',
    description: 'Copy a prompt for an outside model, such as ChatGPT or Claude',
    hint: '[task] | --list | --show <n>',
    // The task is the prompt, and prompts stay out of the session log.
    recordInput: false,
    subcommands: subcommands(desk),
  })
  serveRpc(ctx, PLUGIN, { prompt: (id) => archive.load(z.string().parse(id)) })
}
