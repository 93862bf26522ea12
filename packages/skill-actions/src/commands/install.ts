import { cpSync, existsSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import {
  type Agent,
  ancestry,
  workspaceOf,
  type Context,
  isWithin,
  locate,
  muted,
  realPath,
  type Report,
  UserError,
} from '@dsh-lean/core/internal'
import { draftManifest } from '../format/draft.ts'
import { aliasOf, MAX_NAME_LENGTH, NAME } from '../format/names.ts'
import { loadSkill, MANIFEST, type Skill, SKILL_FILE } from '../format/skill.ts'
import { openInstaller } from '../library/install.ts'
import { PROJECT_FOLDER } from '../library/library.ts'
import { digestOf } from '../library/trust.ts'
import { brokenNamed, entriesNamed } from '../library/view.ts'
import { messages } from '../locales/index.ts'
import { ownFile } from '../own-files.ts'
import { cacheOf } from '../run/runner.ts'
import type { Services } from '../services.ts'
import { type Command, takeOne } from './shared.ts'

const STARTER = 'starter'
/** A virtual environment does not work once it is moved, and the rest is no part of a skill. */
const NOT_COPIED = ['.git', '.venv', '__pycache__', '.DS_Store']

export function installCommands(ctx: Context, { library, log }: Services): Command[] {
  const installer = openInstaller(ctx, library.home)

  /** Where a new skill goes: into the project's folder or the user's. Throws if that would replace or hide one there. */
  function placeFor(agent: Agent, name: string, wantsUsers: boolean): { path: string; isUsers: boolean } {
    const view = library.fresh(agent)
    const isUsers = wantsUsers || view.directory === realPath(homedir())
    const path = join(isUsers ? library.home : projectFolderFor(view.directory, agent), 'skills', name)
    const twin = view.entries.find(
      ({ skill, origin }) => skill.alias === aliasOf(name) && (origin === 'user') === isUsers,
    )
    if (twin || existsSync(path)) throw new UserError(messages.alreadyExists(twin?.skill.folder ?? path))
    return { path, isUsers }
  }

  /** The nearest `.ponytail` inside the workspace, so that a subfolder does not get a second one. */
  function projectFolderFor(directory: string, agent: Agent): string {
    const workspace = realPath(workspaceOf(agent))
    const inside = ancestry(directory).filter((folder) => isWithin(workspace, folder))
    const holder = inside.find((folder) => existsSync(join(folder, PROJECT_FOLDER))) ?? inside.at(-1) ?? directory
    return join(holder, PROJECT_FOLDER)
  }

  async function init(agent: Agent, name: string, wantsUsers: boolean): Promise<Report> {
    if (!NAME.test(name) || name.length > MAX_NAME_LENGTH) throw new UserError(messages.badName)
    const { path, isUsers } = placeFor(agent, name, wantsUsers)
    await installer.add(path, (draft) => scaffold(draft, name))
    if (!isUsers) await library.trust.grant(loadSkill(path), false)
    return {
      title: messages.created(path),
      blocks: [
        { kind: 'code', text: `/skills test ${name}\n/skills use ${name}` },
        ...(isUsers ? [] : [muted(messages.trustedAsItIs(name))]),
      ],
    }
  }

  async function adopt(agent: Agent, typed: string, wantsUsers: boolean): Promise<Report> {
    const named = locate(library.fresh(agent).directory, typed)
    const source = realPath(basename(named) === SKILL_FILE ? dirname(named) : named)
    const { name, prompt, hasManifest } = readSource(source)
    const { path, isUsers } = placeFor(agent, name, wantsUsers)
    // The user's own folder asks for no trust, so a stranger's grants would hold at once.
    if (hasManifest && isUsers) throw new UserError(messages.bringsManifest(source))
    if (isWithin(source, realPath(path))) throw new UserError(messages.adoptIntoItself(source))
    await installer.add(path, (draft) => {
      const filter = (from: string) => from === source || !NOT_COPIED.includes(basename(from))
      cpSync(source, draft, { recursive: true, verbatimSymlinks: true, filter })
      // This refuses what could never be trusted, such as a link out of the folder.
      digestOf(realPath(draft))
      if (!hasManifest) writeFileSync(join(draft, MANIFEST), draftManifest(draft, prompt), { flag: 'wx' })
    })
    return {
      title: messages.adopted(name, path),
      blocks: [
        { kind: 'text', text: hasManifest ? messages.keptManifest : messages.draftedManifest(join(path, MANIFEST)) },
        { kind: 'code', text: readFileSync(join(path, MANIFEST), 'utf8').trimEnd() },
        muted(isUsers ? messages.checkWithShow(name) : messages.readThenTrust(name)),
      ],
    }
  }

  async function remove(agent: Agent, name: string, wantsUsers: boolean): Promise<Report> {
    const view = library.fresh(agent)
    const broken = brokenNamed(view, name).filter(({ path }) => basename(path) !== 'skills')
    const loaded =
      broken.length > 0 ? view.entries.filter(({ skill }) => skill.alias === aliasOf(name)) : entriesNamed(view, name)
    const paths = [...loaded.map(({ skill }) => skill.path), ...broken.map(({ path }) => path)]
    const isUsers = (path: string) => isWithin(library.home, path)
    const path = wantsUsers ? paths.find(isUsers) : (paths.find((found) => !isUsers(found)) ?? paths[0])
    if (!path) throw new UserError(messages.notAUserSkill(name))
    const folder = realPath(path)
    const kept = await installer.remove(path)
    await library.trust.revoke(folder)
    rmSync(cacheOf(ctx, { alias: aliasOf(name), folder }), { recursive: true, force: true })
    return { title: messages.removed(path), blocks: [muted(messages.keptIn(kept))] }
  }

  const command = (path: 'init' | 'adopt' | 'remove', args: string, act: typeof init): Command => ({
    path,
    args: `${args} [--user]`,
    summary: messages[`${path}Summary`],
    async run({ words }, { agent }) {
      const { word, flagged } = takeOne(words, '--user')
      const report = await act(agent, word, flagged)
      library.fresh(agent)
      log.write('info', agent, report.title)
      return report
    },
  })
  return [command('init', '<name>', init), command('adopt', '<folder>', adopt), command('remove', '<name>', remove)]
}

function readSource(source: string): Skill {
  if ([SKILL_FILE, MANIFEST].some((file) => existsSync(join(source, file)))) return loadSkill(source)
  const inner = globSync([`*/${SKILL_FILE}`, `*/*/${SKILL_FILE}`], { cwd: source }).sort()
  if (inner.length === 0) throw new UserError(messages.noSkillIn(source))
  throw new UserError(messages.severalSkillsIn(source, inner.length, join(source, dirname(inner[0] ?? ''))))
}

/** The example of that name if there is one, else the starter under the new name. */
function scaffold(folder: string, name: string): void {
  const example = existsSync(ownFile(`examples/${name}`)) ? name : STARTER
  cpSync(ownFile(`examples/${example}`), folder, { recursive: true })
  for (const file of example === name ? [] : [MANIFEST, 'samples.yaml'].map((each) => join(folder, each))) {
    const text = readFileSync(file, 'utf8')
      .replace(`name: ${STARTER}`, `name: '${name}'`)
      .replaceAll(`run ${STARTER}`, `run ${name.replace(/[._-]/g, ' ')}`)
    writeFileSync(file, text)
  }
}
