import type { HostCheck } from '@dsh-lean/core/internal'
import type { History } from './history.ts'
import type { Library } from './library/library.ts'
import type { Log } from './log.ts'
import type { Runner } from './run/runner.ts'

/** What the tool, the activation and the commands share. */
export interface Services {
  host: HostCheck
  history: History
  library: Library
  log: Log
  run: Runner
}
