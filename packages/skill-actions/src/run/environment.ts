import { homedir } from 'node:os'
import { delimiter, dirname } from 'node:path'
import type { Skill } from '../format/skill.ts'
import { searchPath } from './process.ts'
import type { Runtime } from './runtime.ts'

/** A skill's own folders. No other skill sees them. */
export interface PrivateFolders {
  /** Lasts for one run. */
  temp: string
  cache: string
}

const INHERITED = [
  'LANG',
  'LC_ALL',
  'TZ',
  'PYTHONUSERBASE',
  'SystemRoot',
  'PATHEXT',
  'ComSpec',
  'USERPROFILE',
  'APPDATA',
]

/** Whether every script gets this variable, with no grant. */
export function isProvided(name: string): boolean {
  return INHERITED.includes(name) || /^(PATH|HOME|PWD|TMPDIR|TEMP|TMP|XDG_CACHE_HOME|SKILL_(DIR|CACHE))$/.test(name)
}

/** The values of the variables that the manifest names and the host has. */
export function grantedVariables({ permissions }: Skill): [name: string, value: string][] {
  return permissions.env
    .filter((name) => !isProvided(name))
    .flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []))
}

/** A list of what a script gets, since no list of what it must not get is ever complete. */
export function environmentFor(
  skill: Skill,
  { argv: [program], bin }: Runtime,
  { temp, cache }: PrivateFolders,
): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])),
    ...Object.fromEntries(grantedVariables(skill)),
    PATH: [bin ?? [], searchPath(), dirname(program)].flat().join(delimiter),
    HOME: homedir(),
    SKILL_DIR: skill.folder,
    SKILL_CACHE: cache,
    XDG_CACHE_HOME: cache,
    TMPDIR: temp,
    TEMP: temp,
    TMP: temp,
    PYTHONUTF8: '1',
    // A __pycache__ would change a trusted skill's files.
    PYTHONDONTWRITEBYTECODE: '1',
  }
}

/** A shorter value is a switch such as `1`, and masking it would garble the output. */
const MIN_SECRET_CHARS = 4

/** `text` with each value replaced by its variable's name, also where it is escaped for JSON or a URL, or in base64. */
export function mask(text: string, variables: readonly [name: string, value: string][]): string {
  const forms = variables.flatMap(([name, whole]) => {
    const values = [whole, whole.trim(), ...whole.split(/\r?\n/).filter((line) => line.length > 16)]
    return values
      .filter((value) => value.length >= MIN_SECRET_CHARS)
      .flatMap(spellingsOf)
      .map((form) => ({ name, form }))
  })
  // The longest go first, since one value may hold another.
  return forms
    .sort((a, b) => b.form.length - a.form.length)
    .reduce((masked, { name, form }) => masked.replaceAll(form, () => `[$${name}]`), text)
}

function spellingsOf(value: string): string[] {
  const json = JSON.stringify(value).slice(1, -1)
  const ascii = json.replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)
  const query = new URLSearchParams({ '': value }).toString().slice(1)
  return [
    value,
    json,
    ascii,
    encodeURIComponent(value),
    query,
    Buffer.from(value).toString('base64').replace(/=+$/, ''),
  ]
}
