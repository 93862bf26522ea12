import type { Library } from './library/library.ts'
import type { Log } from './log.ts'
import type { Runner } from './run/runner.ts'

/** What the tool, the activation and the commands share. */
export interface Services {
  library: Library
  log: Log
  run: Runner
}
