import { join } from 'node:path'
import {
  type Agent,
  ancestry,
  type Context,
  dshHome,
  realPath,
  type SandboxMode,
  sandboxModeOf,
  workingDirectoryOf,
  writeRootOf,
} from '@dsh-lean/core/internal'
import { PROJECT_FOLDER } from '../library/library.ts'

/** Where a skill runs. Paths have their links followed. */
export interface Location {
  /** The folder that the host's `read` starts from, and so do scripts and their grants. */
  directory: string
  /** The folder inside which the session's sandbox allows writes: the one that the user opened. */
  workspace: string
  mode: SandboxMode
  /** Skills and settings that run later with more rights than a script has. No grant opens them to writing. */
  guarded: string[]
}

export function locationOf(ctx: Context, agent: Agent, home: string): Location {
  const [directory, workspace] = [realPath(workingDirectoryOf(ctx, agent)), realPath(writeRootOf(ctx, agent))]
  const projects = [directory, workspace].flatMap(ancestry).map((folder) => join(folder, PROJECT_FOLDER))
  return {
    directory,
    workspace,
    mode: sandboxModeOf(ctx, agent),
    guarded: [home, dshHome(ctx), ...projects].map(realPath),
  }
}
