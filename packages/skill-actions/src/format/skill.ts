import { statSync } from 'node:fs'
import { extname, join } from 'node:path'
import { causeOf, isRecord, isWithin, locate, readText, realPath } from '@dsh-lean/core/internal'
import { type Action, Manifest } from './manifest.ts'
import { aliasOf } from './names.ts'
import { inFile, readYaml, type YamlFile } from './yaml-file.ts'

export const MANIFEST = 'manifest.yaml'
const MAX_PROMPT_BYTES = 64 * 1024

export interface Skill extends Manifest {
  alias: string
  /** With links followed. */
  folder: string
  prompt: string
  patterns: RegExp[]
  place: YamlFile<Manifest>['place']
}

export type Language = 'python' | 'node' | 'bash' | 'pwsh'

const LANGUAGES: Record<string, Language> = {
  '.py': 'python',
  '.js': 'node',
  '.mjs': 'node',
  '.cjs': 'node',
  '.sh': 'bash',
  '.ps1': 'pwsh',
}

/** Reads a skill's folder, calling `watch` before it looks at each file. Throws `path:line: cause`. */
export function loadSkill(folder: string, watch: (path: string) => void): Skill {
  watch(join(folder, MANIFEST))
  const { value: manifest, place } = readYaml(join(folder, MANIFEST), Manifest)
  const at = <Result>(keys: PropertyKey[], check: () => Result): Result => {
    try {
      return check()
    } catch (error) {
      throw new Error(`${place(keys)}: ${causeOf(error)}`, { cause: error })
    }
  }

  const real = realPath(folder)
  const { type, words, patterns } = manifest.trigger
  at(['trigger'], () => {
    if (type === 'keyword' && words.length === 0) throw new Error('a keyword trigger needs "words"')
    if (type === 'regex' && patterns.length === 0) throw new Error('a regex trigger needs "patterns"')
  })

  watch(locate(real, manifest.prompt_file))
  const prompt = at(['prompt_file'], () => {
    const path = fileIn(real, manifest.prompt_file)
    return inFile(path, () => readText(path, MAX_PROMPT_BYTES)).trim()
  })
  const skill: Skill = {
    ...manifest,
    alias: aliasOf(manifest.name),
    folder: real,
    prompt,
    patterns: patterns.map((source, index) => at(['trigger', 'patterns', index], () => compile(source))),
    place,
  }
  for (const [index, action] of manifest.actions.entries()) {
    watch(locate(real, action.script))
    at(['actions', index, 'script'], () => scriptOf(skill, action))
    at(['actions', index], () => checkAction(skill, action))
  }
  return skill
}

/** The file that an action runs. Asked again at each run, since a link may have changed. */
export function scriptOf(skill: Skill, action: Action): { path: string; language: Language } {
  const path = fileIn(skill.folder, action.script)
  const language = LANGUAGES[extname(path).toLowerCase()]
  if (!language) throw new Error(`"${action.script}" must end in one of ${Object.keys(LANGUAGES).join(' ')}`)
  if ((language === 'bash' || language === 'pwsh') && !skill.permissions.shell.enabled) {
    throw new Error(`"${action.script}" is a shell script, and permissions.shell.enabled is false`)
  }
  return { path, language }
}

/** The schema of each parameter, by name. */
export function parametersOf(skill: Skill): Record<string, unknown> | undefined {
  const properties = skill.param_schema?.properties
  return isRecord(properties) ? properties : undefined
}

function fileIn(folder: string, written: string): string {
  const path = realPath(locate(folder, written))
  if (!isWithin(folder, path)) throw new Error(`"${written}" leaves the skill's folder`)
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new Error(`there is no file "${written}"`)
  return path
}

function checkAction(skill: Skill, action: Action): void {
  if (skill.actions.find(({ name }) => name === action.name) !== action) {
    throw new Error(`two actions are named "${action.name}"`)
  }
  const known = parametersOf(skill)
  const stray = known && action.inputs.find((input) => !Object.hasOwn(known, input))
  if (stray) throw new Error(`the input "${stray}" is not among param_schema.properties`)
}

/** The `u` flag rejects everyday escapes such as `\-`, so only the patterns that need it get it. */
function compile(source: string): RegExp {
  return new RegExp(source.replace(/^\(\?i\)/, ''), /\\[pPu]\{/.test(source) ? 'iu' : 'i')
}
