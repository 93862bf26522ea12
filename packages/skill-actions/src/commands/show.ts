import { statSync } from 'node:fs'
import { relative } from 'node:path'
import { type Block, type Context, joinText, muted, type Text, textOfError, warning } from '@dsh-lean/core/internal'
import type { Action } from '../format/manifest.ts'
import { scriptOf, sourceOf } from '../format/script.ts'
import type { Skill } from '../format/skill.ts'
import { filesOf } from '../library/trust.ts'
import { entriesNamed } from '../library/view.ts'
import { messages } from '../locales/index.ts'
import { grantsOf } from '../run/grants.ts'
import { locationOf } from '../run/location.ts'
import type { Services } from '../services.ts'
import { checkUp, checkupBlocks, describePython } from './checkup.ts'
import { type Command, listOrNone, permissionBlocks } from './shared.ts'

const MAX_LISTED_FILES = 200
/** The host writes a command's reply to the session's log. */
const MAX_SOURCE_CHARS = 128 * 1024

/** Runs nothing of the skill's, and needs no parameters, so that a stranger's skill can be read before it is trusted. */
export function showCommand(ctx: Context, { library }: Services): Command {
  return {
    path: 'show',
    args: '<name>',
    summary: messages.showSummary,
    async run(args, { agent }) {
      const [{ skill, state, cause, origin }] = entriesNamed(library.fresh(agent), args.text())
      const here = locationOf(ctx, agent, library.home)
      const location = { ...here, mode: 'danger-full-access' as const }
      const checkup = await checkUp(skill, here)
      const rows: [Text, Text][] = [
        [messages.about, skill.description],
        [messages.origin, joinText([messages[origin], cause], ' · ')],
        [messages.trigger, listOrNone([...skill.words, ...skill.patterns.map(String)])],
        [messages.actions, listOrNone(skill.actions.map(signatureOf), '\n')],
      ]
      if (skill.param_schema) rows.push([messages.parameters, JSON.stringify(skill.param_schema)])
      if (checkup.python) rows.push(['Python', describePython(checkup.python)])
      return {
        title: joinText([skill.name, messages[state]], ' · '),
        blocks: [
          { kind: 'facts', rows },
          ...orItsFault(() => permissionBlocks({ skill, location, grants: grantsOf(skill, location) })),
          ...checkupBlocks(checkup),
          ...titled(messages.template, skill.prompt),
          ...orItsFault(() => sourceBlocks(skill)),
          ...orItsFault(() => fileBlocks(skill)),
          ...(state === 'waiting' ? [muted(messages.howToTrust(skill.name))] : []),
        ],
      }
    },
  }
}

const titled = (title: Text, text: string): Block[] => [muted(title), { kind: 'code', text }]

/** One part that cannot be shown must not hide the rest. */
function orItsFault(blocks: () => Block[]): Block[] {
  try {
    return blocks()
  } catch (error) {
    return [warning(textOfError(error))]
  }
}

function signatureOf({ name, script, inputs, args }: Action): string {
  const words = args?.map((arg) =>
    typeof arg === 'object' ? `[${arg.flag ? `${arg.flag} ` : ''}<${arg.input}>]` : String(arg),
  )
  return [`${name}:`, script, ...(words ?? inputs.map((input) => `<${input}>`))].join(' ')
}

function sourceBlocks(skill: Skill): Block[] {
  let room = MAX_SOURCE_CHARS
  return [...new Set(skill.actions.map((action) => scriptOf(skill, action).path))].flatMap((path) => {
    const source = sourceOf(path)
    if (source.length > room || (source === '' && statSync(path).size > 0))
      return [warning(messages.tooLongToShow(path))]
    room -= source.length
    return titled(relative(skill.folder, path), source.trimEnd())
  })
}

function fileBlocks({ folder }: Skill): Block[] {
  const files = filesOf(folder).map((path) => relative(folder, path))
  // Packages come last, or they would crowd out the skill's own files.
  const isPackage = (file: string) => Number(/(^|[\\/])(\.venv|node_modules|\.git)[\\/]/.test(file))
  const listed = files.sort((a, b) => isPackage(a) - isPackage(b)).slice(0, MAX_LISTED_FILES)
  return titled(
    messages.fileCount(files.length),
    [...listed, ...(files.length > listed.length ? ['…'] : [])].join('\n'),
  )
}
