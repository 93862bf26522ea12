import { globSync, statSync } from 'node:fs'
import { basename, extname, join } from 'node:path'
import { isProvided } from '../run/environment.ts'
import { MAX_NAME_LENGTH } from './names.ts'
import { isShell, languageOf, sourceOf, variablesIn } from './script.ts'

/** Folders whose code is a sample, a test or a library, and never the skill's own program. */
const NOT_PROGRAMS = /^(node_modules|tests?|__tests__|examples?|templates?|assets|references?|vendor)$/
const READS_ARGUMENTS = /\b(argv|argparse|parseArgs)\b|^(import|from) (click|typer)\b/m

interface Found {
  script: string
  source: string
  needsShell: boolean
}

function scriptsIn(folder: string): Found[] {
  const paths = globSync('**/*', { cwd: folder, exclude: (path) => NOT_PROGRAMS.test(basename(path)) })
  return paths.sort().flatMap((script) => {
    const path = join(folder, script)
    const language = statSync(path, { throwIfNoEntry: false })?.isFile() && languageOf(path)
    if (!language || /[._-](test|spec|d)\.\w+$|(^|[\\/])test_/.test(script)) return []
    return { script: script.replaceAll('\\', '/'), source: sourceOf(path), needsShell: isShell(language) }
  })
}

/** A module that only defines things would run, print nothing and pass for a success. */
function isProgram({ script, source, needsShell }: Found, instructions: string): boolean {
  const isCalled = (line: string) => line.includes(script) && /\b(python3?|node|bun|tsx|uv run) /.test(line)
  return needsShell || READS_ARGUMENTS.test(source) || instructions.split('\n').some(isCalled)
}

/** The text of a manifest for a `SKILL.md` folder, with an action for each program in it and no grants. It runs nothing. */
export function draftManifest(folder: string, instructions: string): string {
  const scripts = scriptsIn(folder)
  const programs = scripts.filter((found) => isProgram(found, instructions))
  const taken = new Set<string>()
  const lineOf = ({ script }: Found) =>
    `- { name: ${quoted(freeName(script, taken))}, script: ${quoted(script)}, args: [{ input: args }] }`
  const shells = programs.filter(({ needsShell }) => needsShell)
  const variables = [...new Set(scripts.flatMap(({ source }) => variablesIn(source)))].filter(
    (name) => !isProvided(name),
  )

  const actions = [
    'run_all: false',
    'param_schema:',
    '  type: object',
    '  properties:',
    '    args: { type: array, items: { type: string }, description: The arguments of the script }',
    '  additionalProperties: false',
    'actions:',
    ...programs.filter(({ needsShell }) => !needsShell).map((program) => `  ${lineOf(program)}`),
    ...(shells.length > 0 ? ['  # These also need shell: { enabled: true } below.'] : []),
    ...shells.map((program) => `  # ${lineOf(program)}`),
    'permissions:',
    '  file: { read: [], write: [] }',
    '  network: { enabled: false }',
    '  shell: { enabled: false }',
    `  env: []${variables.length > 0 ? ` # The scripts read ${variables.sort().join(', ')}` : ''}`,
  ]
  return [
    '# A draft, which grants nothing. The name, the description and the template come from SKILL.md.',
    '# trigger: { words: [first phrase, second phrase] }',
    ...(programs.length > 0 ? actions : []),
    '',
  ].join('\n')
}

/** Bare where YAML reads it back as the same text. */
function quoted(text: string): string {
  return /^[a-z][\w./-]*$/i.test(text) && !/^(true|false|null)$/i.test(text) ? text : JSON.stringify(text)
}

function freeName(script: string, taken: Set<string>): string {
  const words = basename(script, extname(script)).match(/[A-Za-z\d]+/g) ?? ['script']
  const stem = words
    .join('_')
    .slice(0, MAX_NAME_LENGTH - 8)
    .replace(/_$/, '')
  let name = stem
  for (let count = 2; taken.has(name); count += 1) name = `${stem}_${count}`
  taken.add(name)
  return name
}
