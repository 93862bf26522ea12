import type { CommandCall, Context, Subcommand } from '@dsh-lean/core/internal'
import type { Services } from '../services.ts'
import type { Listing } from '../tool/listing.ts'
import { doctorCommand } from './doctor.ts'
import { initCommand } from './init.ts'
import { listCommand } from './list.ts'
import { logsCommand } from './logs.ts'
import { runCommand } from './run.ts'
import { sessionCommands } from './session.ts'
import { testCommand } from './test.ts'
import { trustCommands } from './trust.ts'
import { whyCommand } from './why.ts'

export function subcommands(ctx: Context, services: Services, listing: Listing): Subcommand<CommandCall>[] {
  return [
    listCommand(services, listing),
    initCommand(services),
    ...sessionCommands(services),
    ...trustCommands(services),
    whyCommand(services),
    runCommand(ctx, services),
    testCommand(ctx, services),
    doctorCommand(ctx, services),
    logsCommand(services),
  ]
}
