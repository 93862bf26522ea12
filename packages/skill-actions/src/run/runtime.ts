import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, dirname, isAbsolute, join } from 'node:path'
import { promisify } from 'node:util'
import { realPath, t, UserError } from '@dsh-lean/core/internal'
import { z } from 'zod'
import type { Language } from '../format/skill.ts'

/** An interpreter, and what it must read beyond the system's own folders. */
export interface Runtime {
  argv: [program: string, ...options: string[]]
  read: string[]
}

const FINDERS: Record<Language, () => Promise<Runtime | undefined>> = {
  node: () => Promise.resolve(standalone(process.execPath)),
  python: findPython,
  bash: async () => {
    const [bash] = await findPrograms('bash')
    return bash === undefined ? undefined : standalone(bash)
  },
  pwsh: async () => {
    const [pwsh] = (await findPrograms('pwsh', 'powershell')).map(realPath)
    return pwsh === undefined
      ? undefined
      : { argv: [pwsh, '-NoProfile', '-NonInteractive', '-File'], read: [dirname(pwsh)] }
  },
}

const found = new Map<Language, Runtime>()

export async function runtimeOf(language: Language): Promise<Runtime> {
  const known = found.get(language)
  const runtime = known && existsSync(known.argv[0]) ? known : await FINDERS[language]()
  if (!runtime)
    throw new UserError(t(`${language} is not installed, or not on PATH`, `未安装 ${language}，或它不在 PATH 中`))
  found.set(language, runtime)
  return runtime
}

async function findPrograms(...names: string[]): Promise<string[]> {
  const { default: which } = await import('which')
  return names.flatMap((name) => which.sync(name, { nothrow: true }) ?? [])
}

function standalone(program: string): Runtime {
  const real = realPath(program)
  return { argv: [real], read: [real, join(real, '../../lib')] }
}

const WHERE_AM_I = `import json, sys
print(json.dumps([sys.executable, getattr(sys, "_base_executable", sys.executable), sys.prefix, sys.base_prefix]))`
/** Not the whole prefix, which may be `~/.local` or a project. */
const PREFIX_PARTS = ['bin', 'lib', 'lib64', 'ssl', 'pyvenv.cfg', 'Python', 'Python3', 'Resources']

/** What is on PATH may be a version manager's shim, so Python is asked where it lives. */
async function findPython(): Promise<Runtime | undefined> {
  for (const candidate of await findPrograms('python3', 'python')) {
    const answer = await promisify(execFile)(candidate, ['-I', '-c', WHERE_AM_I], {
      cwd: homedir(),
      timeout: 20_000,
    }).catch(() => undefined)
    if (!answer) continue
    const [program, base, ...prefixes] = z.tuple([z.string(), z.string()], z.string()).parse(JSON.parse(answer.stdout))
    const parts = prefixes.flatMap((prefix) => PREFIX_PARTS.map((part) => join(prefix, part)))
    return { argv: [program], read: [dirname(base), realPath(program), ...parts] }
  }
  return undefined
}

const INHERITED = ['LANG', 'LC_ALL', 'SystemRoot', 'PATHEXT', 'ComSpec', 'USERPROFILE', 'TEMP', 'TMP']

/** A list of what a script gets, since no list of what it must not get is ever complete. */
export function environmentFor({ argv: [program] }: Runtime, skillFolder: string): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])),
    // A relative entry would let the workspace supply programs, the sandbox's own among them.
    PATH: [...(process.env.PATH?.split(delimiter) ?? []), dirname(program)].filter(isAbsolute).join(delimiter),
    HOME: homedir(),
    TZ: process.env.TZ,
    SKILL_DIR: skillFolder,
    PYTHONUTF8: '1',
    // A __pycache__ would change a trusted skill's files.
    PYTHONDONTWRITEBYTECODE: '1',
  }
}
