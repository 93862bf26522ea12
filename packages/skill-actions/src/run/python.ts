import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import {
  ancestry,
  isWithin,
  readText,
  realPath,
  rememberRecent,
  stampOf,
  type Text,
  UserError,
} from '@dsh-lean/core/internal'
import { z } from 'zod'
import { messages } from '../locales/index.ts'
import type { Location } from './location.ts'
import { findProgram } from './process.ts'
import { isCommitted, repositoryOf } from './repository.ts'
import type { Runtime } from './runtime.ts'

const VENV = '.venv'
const VENV_PROGRAM = process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python'

/** Not the whole prefix, which may be `~/.local` or a project. */
const PREFIX_PARTS = ['bin', 'lib', 'lib64', 'ssl', 'pyvenv.cfg', 'Python', 'Python3', 'Resources']
const partsOf = (prefix: string) => PREFIX_PARTS.map((part) => join(prefix, part))

/** The Python of the skill's `.venv`, else of the project's, else the user's own. */
export async function findPython(skillFolder: string, location: Location): Promise<Runtime | undefined> {
  if (isVenv(skillFolder)) return fromVenv(skillFolder, messages.skillsVenv)
  for (const project of projectFolders(location).filter(isVenv)) {
    // One that came with the repository is a stranger's code, and it would run with this skill's grants.
    if (!(await isCommitted(project, VENV))) return fromVenv(project, messages.projectsVenv)
  }
  for (const name of ['python3', 'python']) {
    const program = await findProgram(name)
    const runtime = program && (await askPython(`${stampOf(program)}\n${program}`))
    if (runtime) return runtime
  }
  return undefined
}

const isVenv = (folder: string) => existsSync(join(folder, VENV, 'pyvenv.cfg'))

/** From the working directory up to the top of its project, and then the workspace. */
function projectFolders({ directory, workspace }: Location): string[] {
  const tops = [repositoryOf(directory)?.top ?? directory, workspace]
  return [...new Set([...ancestry(directory).filter((folder) => tops.some((top) => isWithin(top, folder))), workspace])]
}

/** It is not asked where it lives, since nothing of a skill's or a project's may run outside the sandbox. */
function fromVenv(folder: string, source: Text): Runtime {
  const program = join(folder, VENV, VENV_PROGRAM)
  if (!existsSync(program)) throw new UserError(messages.brokenVenv(join(folder, VENV)))
  const base = /^home\s*=\s*(.+)/m.exec(readText(join(folder, VENV, 'pyvenv.cfg'), 64 * 1024))?.[1]?.trim()
  const prefixes = [dirname(dirname(realPath(program))), ...(base ? [dirname(base)] : [])]
  return {
    argv: [program],
    read: [join(folder, VENV), program, ...prefixes.flatMap(partsOf)],
    source,
    bin: dirname(program),
  }
}

/** The folder of `-c` comes off the search path before anything is imported from it. */
const WHERE_AM_I = `import sys
sys.path = [path for path in sys.path if path]
import json, site
print(json.dumps({
  "programs": [sys.executable, getattr(sys, "_base_executable", sys.executable)],
  "prefixes": [sys.prefix, sys.base_prefix],
  "packages": [site.getusersitepackages(), *site.getsitepackages()],
}))`

const Answer = z.object({
  programs: z.tuple([z.string(), z.string()]),
  prefixes: z.array(z.string()),
  packages: z.array(z.string()),
})

/** What is on PATH may be a version manager's shim, so Python is asked where it lives. The key ends in its path. */
const askPython = rememberRecent(4, async (key: string): Promise<Runtime | undefined> => {
  const options = { cwd: homedir(), timeout: 20_000 }
  const asked = promisify(execFile)(key.slice(key.indexOf('\n') + 1), ['-c', WHERE_AM_I], options)
  const answer = await asked.then(({ stdout }) => Answer.parse(JSON.parse(stdout))).catch(() => undefined)
  if (!answer) return undefined
  const { programs, prefixes, packages } = answer
  return {
    argv: [programs[0]],
    read: [...programs, ...prefixes.flatMap(partsOf), ...packages],
    source: messages.usersPython,
  }
})
