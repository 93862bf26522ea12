import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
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
  return { ...manifest, alias: aliasOf(name), folder: name, prompt: '', patterns, place: () => name }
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
