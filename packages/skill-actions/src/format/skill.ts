import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { FrontmatterError, parseSkill, type Skill as StandardSkill } from '@dsh-lean/core'
import { isRecord, locate, readText, realPath, UserError } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import { type Action, inputsOf, Manifest } from './manifest.ts'
import { aliasOf } from './names.ts'
import { fileIn, scriptOf } from './script.ts'
import { readTriggers, type Triggers } from './trigger.ts'
import { at, checked, readYaml, type YamlFile } from './yaml-file.ts'

export const MANIFEST = 'manifest.yaml'
export const SKILL_FILE = 'SKILL.md'
export const PROMPT_FILE = 'prompt.md'
const MAX_PROMPT_BYTES = 256 * 1024

export interface Skill extends Omit<Manifest, 'trigger' | 'prompt_file'>, Triggers {
  name: string
  description: string
  alias: string
  /** Where it was found, which may be a link. */
  path: string
  /** With links followed. */
  folder: string
  prompt: string
  hasManifest: boolean
  /** What its `SKILL.md` allows, if it is read from one. */
  invocation?: StandardSkill['invocation']
  place: YamlFile['place']
}

type Watch = (path: string) => void

/** Reads a skill's folder, calling `watch` before it looks at each file. Throws `path:line: cause`. */
export function loadSkill(path: string, watch: Watch = () => {}): Skill {
  const folder = realPath(path)
  watch(join(path, MANIFEST))
  const hasManifest = existsSync(join(path, MANIFEST))
  const file = hasManifest ? readYaml(join(path, MANIFEST)) : noManifest(path)
  const { trigger, prompt_file: promptFile, ...manifest } = checked(file, Manifest)
  const { place } = file

  // A manifest that has a name, a description and a template of its own takes nothing from a SKILL.md beside it.
  watch(locate(folder, promptFile ?? PROMPT_FILE))
  const isWhole = manifest.name && manifest.description && (promptFile ?? existsSync(join(folder, PROMPT_FILE)))
  const standard = isWhole ? undefined : readStandard(folder, watch)
  const [name, description] = [manifest.name ?? standard?.name, manifest.description ?? standard?.description]
  if (!name || !description) throw new UserError(`${place([])}: `, messages.keyMissing(name ? 'description' : 'name'))
  const prompt =
    standard && !promptFile
      ? standard.content
      : at(place.bind(null, ['prompt_file']), () => readTemplate(folder, promptFile ?? PROMPT_FILE).trim())

  const skill: Skill = {
    ...manifest,
    ...readTriggers(trigger, file),
    name,
    description,
    alias: aliasOf(name),
    path,
    folder,
    prompt,
    hasManifest,
    invocation: standard?.invocation,
    place,
  }
  for (const [index, action] of manifest.actions.entries()) {
    watch(locate(folder, action.script))
    at(place.bind(null, ['actions', index, 'script']), () => scriptOf(skill, action))
    at(place.bind(null, ['actions', index]), () => checkAction(skill, action))
  }
  return skill
}

/** The schema of each parameter, by name. */
export function parametersOf(skill: Skill): Record<string, unknown> | undefined {
  const properties = skill.param_schema?.properties
  return isRecord(properties) ? properties : undefined
}

function noManifest(path: string): YamlFile {
  return { data: {}, place: () => join(path, SKILL_FILE), scalarAt: () => undefined }
}

function readTemplate(folder: string, written: string): string {
  const path = fileIn(folder, written)
  return at(path, () => readText(path, MAX_PROMPT_BYTES))
}

function readStandard(folder: string, watch: Watch): StandardSkill | undefined {
  const path = join(folder, SKILL_FILE)
  watch(path)
  if (!existsSync(path)) return undefined
  try {
    return parseSkill(at(folder, () => readTemplate(folder, SKILL_FILE)))
  } catch (error) {
    if (!(error instanceof FrontmatterError)) throw error
    throw new UserError(`${path}:${error.line}: `, messages.badFrontmatter(error.message.replace(/^line \d+: /, '')))
  }
}

function checkAction(skill: Skill, action: Action): void {
  if (skill.actions.find(({ name }) => name === action.name) !== action) {
    throw new UserError(messages.actionTwice(action.name))
  }
  if (action.args && action.inputs.length > 0) throw new UserError(messages.inputsAndArgs)
  const known = parametersOf(skill)
  const isKnown = (input: unknown) => known !== undefined && Object.hasOwn(known, String(input))
  const stray = known && inputsOf(action).find((input) => !isKnown(input))
  if (stray) throw new UserError(messages.unknownInput(stray))
  // Other tools fill in such a placeholder. Here the script would get the braces.
  const placeholder = action.args
    ?.map((arg) => typeof arg === 'string' && /\{\s*(\w+)\s*\}/.exec(arg)?.[1])
    .find(isKnown)
  if (placeholder) throw new UserError(messages.placeholderInArgs(placeholder))
}
