import type { Context } from '@dsh-lean/core/internal'
import type { Services } from '../services.ts'
import type { Listing } from '../tool/listing.ts'
import { doctorCommand } from './doctor.ts'
import { installCommands } from './install.ts'
import { listCommand } from './list.ts'
import { logsCommand } from './logs.ts'
import { runCommand } from './run.ts'
import { sessionCommands } from './session.ts'
import type { Command } from './shared.ts'
import { showCommand } from './show.ts'
import { testCommand } from './test.ts'
import { trustCommands } from './trust.ts'
import { whyCommand } from './why.ts'

export function subcommands(ctx: Context, services: Services, listing: () => Listing | undefined): Command[] {
  return [
    listCommand(ctx, services, listing),
    ...installCommands(ctx, services),
    showCommand(ctx, services),
    ...trustCommands(ctx, services),
    ...sessionCommands(services),
    whyCommand(services),
    runCommand(ctx, services),
    testCommand(ctx, services),
    doctorCommand(ctx, services),
    logsCommand(services),
  ]
}
