import { mkdtempSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { type ModelRequest, type Rig, type Session, transcript, writeFiles } from '@dsh-lean/testkit'
import { vi } from 'vitest'
import { packagedRoot } from '../src/rules/packaged.ts'

const load = (name: string) => createRequire(import.meta.url)(join(packagedRoot(), 'hooks', name))

/** Ponytail's own hook code, as the reference. */
export const upstream: {
  getPonytailInstructions(level: string): string
  filterSkillBodyForMode(body: string, level: string): string
  getDefaultMode(): string
} = { ...load('ponytail-instructions.js'), ...load('ponytail-config.js') }

export const PACKAGED_SKILLS = ['', '-audit', '-debt', '-gain', '-help', '-review'].map((end) => `ponytail${end}`)

export const FULL = { '.ponytail/state': 'full\n' }

export const cd = (path: string) => ({ tool: 'working_directory', args: { cd: path } })

export function skillText(name: string, description = `About ${name}`, extra = '', body = `Body of ${name}.`): string {
  return `---\nname: ${name}\ndescription: ${description}\n${extra}---\n\n${body}\n`
}

export function read(...path: string[]): string {
  return readFileSync(join(...path), 'utf8')
}

/** A new folder that holds `files`, and a session in it or in its subfolder `cwd`. */
export async function project(
  rig: Rig,
  files: Record<string, string | Uint8Array> = {},
  { cwd = '', ...options }: Parameters<Rig['open']>[0] = {},
): Promise<{ root: string; session: Session }> {
  const root = mkdtempSync(join(rig.home.workspace, 'project-'))
  writeFiles(root, { ...files, [join(cwd, 'main.js')]: '' })
  return { root, session: await rig.open({ cwd: join(root, cwd), ...options }) }
}

/** The newest message that gives or withdraws the rules. */
export function rulesIn(request: ModelRequest): string {
  return request.messages.findLast(({ text }) => /^PONYTAIL MODE (ACTIVE|OFF)/m.test(text))?.text ?? ''
}

export function levelIn(request: ModelRequest): string {
  return /PONYTAIL MODE ACTIVE — level: (\w+)/.exec(rulesIn(request))?.[1] ?? 'off'
}

export function skillsIn(request: ModelRequest): string[] {
  const catalog = request.messages.findLast(({ text }) => text.includes('<available_skills>'))?.text ?? ''
  return [...catalog.matchAll(/^- `(.+?)`/gm)].map((match) => match[1]!)
}

export function timesSent(request: ModelRequest, text = 'PONYTAIL MODE ACTIVE'): number {
  return `${request.system}\n${transcript(request)}`.split(text).length - 1
}

/** Saves the form on the Plugins page, after which the host has loaded the plugin anew. */
export function saveSettings(rig: Rig, values: object): Promise<void> {
  return rig.host.api.rpc('dsh-lean/ponytail-rules/save-settings', values)
}

let turns = 0

export async function nextRequest(session: Session): Promise<ModelRequest> {
  return (await session.say(`message ${(turns += 1)}`)).first
}

export async function nextLevel(session: Session): Promise<string> {
  return levelIn(await nextRequest(session))
}

/** The first request of a subagent that `session` spawns. */
export async function subagentRequest(
  rig: Rig,
  session: Session,
  { prompt = `task ${(turns += 1)}`, tool = 'subagent' } = {},
): Promise<ModelRequest> {
  const seen = rig.model.on(prompt, ['finished'])
  await session.say(`delegate ${(turns += 1)}`, [{ tool, args: { description: 'help', prompt } }])
  return vi.waitUntil(() => seen[0], { timeout: 30_000, interval: 20 })
}
