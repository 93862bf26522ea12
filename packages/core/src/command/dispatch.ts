import { UserError } from '../errors.ts'
import { messages } from '../locales/index.ts'
import { didYouMean } from '../nearest.ts'
import type { Report, Text } from '../report.ts'
import { type Args, parseArgs } from './args.ts'

export interface Subcommand<Call> {
  /** The words that select it, such as `lazy keep`. Empty for the bare command. */
  path: string
  /** Other paths that select it, which help leaves out. */
  aliases?: string[]
  /** Its arguments: `<required>`, `[optional]`, and `…` where more may follow. The count is checked against this. */
  args?: string
  summary: Text
  run(args: Args, call: Call): Report | Promise<Report>
}

/** Runs the subcommand that `input` selects. `help`, alone, before or after a group, is generated. */
export async function dispatch<Call>(
  command: string,
  subcommands: readonly Subcommand<Call>[],
  input: string,
  call: Call,
): Promise<Report> {
  const typed = parseArgs(input)
  const words = typed.words.map((word) => word.toLowerCase())
  const usage = ({ path, args }: Subcommand<Call>) => [`/${command}`, path, args].filter(Boolean).join(' ')

  // Follow the typed words down the tree of paths as far as they lead.
  let depth = 0
  const aliases = subcommands.flatMap(
    (subcommand) => subcommand.aliases?.map((path) => ({ ...subcommand, path })) ?? [],
  )
  let group = [...subcommands, ...aliases]
  for (const word of words) {
    const deeper = group.filter((subcommand) => pathOf(subcommand)[depth] === word)
    if (deeper.length === 0) break
    group = deeper
    depth += 1
  }
  const args = typed.after(depth)
  const selected = group.find((subcommand) => pathOf(subcommand).length === depth)
  const asksForHelp = args.words.length === 1 && HELP.includes(words[depth] ?? '')

  function help(listed: Subcommand<Call>[]): Report {
    const rows = listed
      .filter((subcommand) => !aliases.includes(subcommand))
      .map((subcommand) => [usage(subcommand), subcommand.summary])
    return {
      title: messages.commandsOf(command),
      blocks: [{ kind: 'table', head: [messages.command, messages.whatItDoes], rows }],
    }
  }

  if (asksForHelp || (!selected && args.words.length === 0)) return help(group)
  if (selected && accepts(selected, args.words.length)) return selected.run(args, call)
  if (selected && (group.length === 1 || args.words.length === 0)) {
    throw new UserError(messages.usage(usage(selected)))
  }
  if (HELP.includes(words[depth] ?? '')) {
    const topic = subcommands.filter((subcommand) => depth === 0 && pathOf(subcommand)[0] === words[1])
    return help(topic.length > 0 ? topic : group)
  }
  const unknown = args.words[0] ?? ''
  const prefix = [`/${command}`, ...words.slice(0, depth)].join(' ')
  const hint = didYouMean(unknown, ['help', ...group.flatMap((subcommand) => pathOf(subcommand)[depth] ?? [])])
  throw new UserError(messages.noSubcommand(prefix, unknown, hint))
}

const HELP = ['help', '--help', '-h']

function pathOf({ path }: { path: string }): string[] {
  return path.split(' ').filter(Boolean)
}

function accepts({ args = '' }: { args?: string }, count: number): boolean {
  const slots = args.match(/<[^>]*>\S*|\[[^\]]*\]\S*/g) ?? []
  const required = slots.filter((slot) => slot.startsWith('<')).length
  return count >= required && (count <= slots.length || args.includes('…'))
}
