import { basename, dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { realPath, type Text, UserError } from '@dsh-lean/core/internal'
import type { Language } from '../format/script.ts'
import { messages } from '../locales/index.ts'
import { ownFile } from '../own-files.ts'
import type { Location } from './location.ts'
import { findProgram } from './process.ts'
import { findPython } from './python.ts'

/** An interpreter, and what it must read beyond the system's own folders. */
export interface Runtime {
  argv: [program: string, ...options: string[]]
  read: string[]
  /** Why this one was chosen, where there is a choice. */
  source?: Text
  /** A folder that goes first on the script's PATH. */
  bin?: string
}

type Finder = (skillFolder: string, location: Location) => Promise<Runtime | undefined>

const FINDERS: Record<Language, Finder> = {
  python: findPython,
  node: findNode,
  async typescript() {
    const [node, hook] = [await findNode(), ownFile('runtime/resolve-typescript.mjs')]
    // Enums and parameter properties need this flag, on the versions of Node that have it.
    const flags = ['--experimental-transform-types'].filter((flag) => process.allowedNodeEnvironmentFlags.has(flag))
    const options = [...flags, '--no-warnings', '--import', pathToFileURL(hook).href]
    return node && { argv: [node.argv[0], ...options], read: [...node.read, hook] }
  },
  bash: async () => standalone(await findProgram('bash')),
  async pwsh() {
    const found = (await findProgram('pwsh')) ?? (await findProgram('powershell'))
    const pwsh = found && realPath(found)
    return pwsh ? { argv: [pwsh, '-NoProfile', '-NonInteractive', '-File'], read: [dirname(pwsh)] } : undefined
  },
}

export async function runtimeOf(language: Language, skillFolder: string, location: Location): Promise<Runtime> {
  const runtime = await FINDERS[language](skillFolder, location)
  if (!runtime) throw new UserError(messages.notInstalled(language === 'typescript' ? 'node' : language))
  return runtime
}

/** The host's own Node, unless the host is a packed program that cannot run other scripts. */
async function findNode(): Promise<Runtime | undefined> {
  return standalone(/^node/i.test(basename(process.execPath)) ? process.execPath : await findProgram('node'))
}

function standalone(program: string | undefined): Runtime | undefined {
  const real = program && realPath(program)
  return real ? { argv: [real], read: [real, join(real, '../../lib')] } : undefined
}
