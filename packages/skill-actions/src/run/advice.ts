import { existsSync, readdirSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { basename, dirname, join, relative } from 'node:path'
import { didYouMean, isWithin, joinText, realPath, type Text } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import { covers, type Grant } from './grants.ts'
import type { Access, Need } from './needs.ts'
import type { Survey } from './survey.ts'

/** What the user should know about a skill's grants, and the `permissions` that would mend it. */
export interface Advice {
  notes: Text[]
  fix?: { place: string; line: string }
}

const MAX_NEEDS = 8

/** The grants that do not do what their author thinks. */
export function grantFaults({ skill, grants }: Access): Text[] {
  return grants.asked.flatMap((grant) => {
    const fault = faultOf(grant, grants.guarded, grants.write)
    return fault ? joinText([skill.place(['permissions', 'file', grant.kind, grant.index]), fault], ': ') : []
  })
}

function faultOf({ kind, written, path, targets }: Grant, guarded: string[], write: string[]): Text | undefined {
  if (kind === 'write')
    return targets.every((target) => covers(guarded, target)) ? messages.grantGuarded(written) : undefined
  if (targets.some((target) => existsSync(target) || write.includes(target))) return undefined
  const siblings = existsSync(join(dirname(path), '/')) ? readdirSync(dirname(path)) : []
  return messages.grantMissing(written, dirname(path), didYouMean(basename(path), siblings))
}

/** Tells of each need, and writes the manifest's `permissions` with all of them added. */
export function adviceOn(access: Access, found: readonly Need[], deadLinks: Survey['deadLinks'] = []): Advice {
  const { skill, location, grants } = access
  const links = deadLinks.slice(0, MAX_NEEDS)
  const needs = distinct(found).slice(0, MAX_NEEDS)
  const spell = (path: string) => spelled(realPath(path), location.directory)
  const isGrantable = (need: Need) =>
    need.kind !== 'write' || !(covers(grants.guarded, realPath(need.path)) || isScratch(need.path))
  const isScratch = (path: string) => ['/tmp', tmpdir()].includes(dirname(path)) && !isWithin(location.directory, path)

  function describe(need: Need): Text {
    if (need.kind === 'network') return messages.lacksNetwork
    if (need.kind === 'env') return messages.lacksVariable(need.name)
    if (need.why) return need.why === 'git' ? messages.lacksHistory : messages.lacksCheckout(spell(need.path))
    if (need.kind === 'read') return messages.lacksRead(spell(need.path))
    if (isGrantable(need)) return messages.lacksWrite(spell(need.path))
    return isScratch(need.path) ? messages.useTempFolder(need.path) : messages.neverWritable(spell(need.path))
  }

  const notes = [
    ...links.map(({ link, target }) => messages.deadLink(spelled(link, location.directory), spell(target))),
    ...needs.map(describe),
  ]
  const added = [...links.map(({ target }): Need => ({ kind: 'read', path: target })), ...needs.filter(isGrantable)]
  if (added.length === 0) return { notes }
  return { notes, fix: { place: skill.place(['permissions']), line: permissionsLine(access, added, spell) } }
}

/** A need to write a path includes the need to read it. */
function distinct(needs: readonly Need[]): Need[] {
  const keyOf = (need: Need) => ('path' in need ? need.path : need.kind === 'env' ? need.name : need.kind)
  const groups = Map.groupBy(needs, keyOf).values()
  return [...groups].flatMap((same) => same.find(({ kind }) => kind === 'write') ?? same.slice(0, 1))
}

/** A path as a manifest would have it. */
function spelled(path: string, directory: string): string {
  const from = (base: string) => relative(base, path).replaceAll('\\', '/')
  if (isWithin(directory, path)) return path === directory ? '.' : `./${from(directory)}`
  if (isWithin(path, directory)) return from(directory)
  return isWithin(realPath(homedir()), path) ? `~/${from(realPath(homedir()))}` : path
}

/** One line of YAML, to stand in place of the manifest's `permissions`. */
function permissionsLine({ skill }: Access, added: readonly Need[], spell: (path: string) => string): string {
  const { file, network, shell, env } = skill.permissions
  const list = (items: string[]) =>
    `[${[...new Set(items)].map((item) => (/^[\w./~][\w./-]*$/.test(item) && item !== '~' ? item : JSON.stringify(item))).join(', ')}]`
  const paths = (kind: 'read' | 'write') =>
    list([...file[kind], ...added.flatMap((need) => (need.kind === kind ? spell(need.path) : []))])
  const names = [...env, ...added.flatMap((need) => (need.kind === 'env' ? need.name : []))]
  const parts = [
    `file: { read: ${paths('read')}, write: ${paths('write')} }`,
    `network: { enabled: ${network.enabled || added.some(({ kind }) => kind === 'network')} }`,
    ...(shell.enabled ? ['shell: { enabled: true }'] : []),
    ...(names.length > 0 ? [`env: ${list(names)}`] : []),
  ]
  return `permissions: { ${parts.join(', ')} }`
}
