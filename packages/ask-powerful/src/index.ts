import {
  causeOf,
  checkHost,
  type Context,
  dataPath,
  hostHas,
  logWarning,
  registerCommand,
  serveRpc,
  serveSettingsForm,
  type Text,
} from '@dsh-lean/core/internal'
import { z } from 'zod'
import { answerTask, subcommands } from './command.ts'
import { Config, type Settings } from './config.ts'
import { messages } from './locales/index.ts'
import { PLUGIN } from './names.ts'
import { openPrompts } from './prompts.ts'
import { openReview } from './review.ts'
import { openArchive } from './store/archive.ts'
import { diskStorage, memoryStorage } from './store/storage.ts'
import { askTool } from './tool.ts'

export { Config } from './config.ts'
export const name: string = PLUGIN
export const inject: string[] = ['tools']

/** A prompt's id, and the number of one of its secrets. */
const Target = z.tuple([z.string(), z.int()])

export async function apply(ctx: Context, settings: Settings): Promise<void> {
  const needs = {
    toolDefinition: messages.noTool,
    files: messages.noFiles,
    fileBytes: messages.noFiles,
    sessionState: messages.noSessionState,
  }
  const host = await checkHost(ctx, needs)
  if (!host) return
  const archive = openArchive(settings.store === 'disk' ? diskStorage(dataPath(ctx, PLUGIN)) : memoryStorage())
  archive.prune().catch((error: unknown) => logWarning(ctx, causeOf(error)))
  const review = openReview(archive)
  const sessionPrompts = openPrompts(ctx, archive, review, settings)

  if (hostHas(ctx, 'toolDefinition')) ctx.tools.register(askTool(ctx, sessionPrompts))
  registerCommand(ctx, {
    plugin: PLUGIN,
    name: PLUGIN,
    description: messages.description,
    hint: messages.hint,
    // The task is the prompt, and prompts stay out of the session log.
    recordInput: false,
    freeText: (input, call) => answerTask(sessionPrompts, input, call),
    subcommands: subcommands(sessionPrompts, host),
  })
  serveRpc(ctx, PLUGIN, {
    prompt: (id) => archive.load(z.string().parse(id)),
    originals: (payload) => review.originalsOf(...Target.parse(payload)),
    remove: (payload) => review.remove(...Target.parse(payload)),
  })
  const labels: Record<keyof Settings, Text> = messages
  serveSettingsForm(ctx, { plugin: PLUGIN, schema: Config.schema, labels, current: () => settings })
}
