import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type ModelRequest, type Rig, type SayOptions, type Session, writeFiles } from '@dsh-lean/testkit'
import { onTestFinished } from 'vitest'
import { stringify } from 'yaml'
import { Manifest } from '../src/format/manifest.ts'
import { aliasOf } from '../src/format/names.ts'
import type { Skill } from '../src/format/skill.ts'

type Files = Record<string, string>

/** Writes a skill into `<base>/skills`, and returns its folder. */
export function writeSkill(base: string, name: string, manifest: object = {}, files: Files = {}): string {
  const folder = join(base, 'skills', name)
  writeFiles(folder, {
    'manifest.yaml': stringify({ name, description: `About ${name}`, ...manifest }),
    'prompt.md': `Template of ${name}.`,
    ...files,
  })
  return folder
}

/** A skill whose one action is `source`, saved as `file`. It takes the inputs `a`, `b` and `c`. */
export function writeScript(base: string, name: string, file: string, source: string, manifest: object = {}): string {
  const actions = [{ name: 'main', script: `actions/${file}`, inputs: ['a', 'b', 'c'] }]
  return writeSkill(base, name, { actions, ...manifest }, { [`actions/${file}`]: source })
}

/** A skill that is on no disk. */
export function skillOf(name: string, fields: object = {}): Skill {
  const manifest = Manifest.parse({ name, description: name, ...fields })
  const patterns = manifest.trigger.patterns.map((source) => new RegExp(source, 'i'))
  const triggers = { words: manifest.trigger.words, patterns, doubts: [] }
  const names = { name, description: name, alias: aliasOf(name), path: name, folder: name }
  return { ...manifest, ...triggers, ...names, prompt: '', hasManifest: true, place: () => name }
}

export const on = (...words: string[]) => ({ trigger: { type: 'keyword', words } })

export const userBase = (rig: Rig) => join(rig.home.userHome, '.ponytail')

/** Removed when the test ends. */
export function tempFolder(files: Files = {}): string {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'skill-test-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  writeFiles(folder, files)
  return folder
}

/** Runs git with none of this machine's settings. */
export function git(cwd: string, ...args: string[]): string {
  const settings = ['user.name=Test', 'user.email=test@example.invalid', 'protocol.file.allow=always']
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' }
  return execFileSync('git', [...settings.flatMap((pair) => ['-c', pair]), ...args], {
    cwd,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim()
}

/** A repository with one commit of `files`, alone in a temporary folder. */
export function tempRepository(files: Files): string {
  const top = join(tempFolder(), 'main')
  writeFiles(top, files)
  git(top, 'init', '--quiet')
  git(top, 'add', '.')
  git(top, 'commit', '--message', 'first commit')
  return top
}

export function addWorktree(top: string): string {
  git(top, 'worktree', 'add', '../second')
  return join(top, '../second')
}

export const standardSkill = (name: string, more = '') =>
  `---\nname: ${name}\ndescription: About ${name}\n${more}---\nInstructions of ${name}. See FORMS.md.`

/** The `permissions` that a reply offers, pasted into the manifest as a user would. */
export function pasteFix(folder: string, reply: string): void {
  const line = /^permissions: .*\}/m.exec(reply)?.[0]
  if (!line) throw new Error(`no fix is offered in: ${reply}`)
  const manifest = readFileSync(join(folder, 'manifest.yaml'), 'utf8')
  writeFiles(folder, { 'manifest.yaml': `${manifest.replace(/^permissions:.*(\n .*)*/m, '')}\n${line}\n` })
}

/** The skills whose templates a request holds, once for each copy. */
export function activated({ messages }: ModelRequest): string[] {
  return messages.flatMap(({ text }) => /^<skill name="(.+)">/.exec(text)?.[1] ?? [])
}

let calls = 0

/** What the model is told when it makes this call. */
export async function runSkill(session: Session, args: object, options?: SayOptions): Promise<string> {
  const turn = await session.say(`call ${(calls += 1)}`, [{ tool: 'skill_run', args }], options)
  return turn.results.join('\n')
}
