import {
  causeOf,
  type CommandCall,
  didYouMean,
  type Report,
  type Subcommand,
  type HostCheck,
  UserError,
  warning,
} from '@dsh-lean/core/internal'
import { readyLine } from './handle.ts'
import { messages } from './locales/index.ts'
import type { SessionPrompts } from './prompts.ts'
import type { Prompt } from './store/record.ts'

const whereIs = ({ path, id }: Prompt) => path ?? id

/** The host logs a command's text, so no report here quotes a prompt. The card fetches it by its id. */
const handleOf = (prompt: Prompt): Report => ({ title: readyLine(whereIs(prompt), prompt.text.length) })

/** `--lsit`, `list` or `--show=2` is an option or a slip; a sentence that opens with `--list` is a task. */
const OPTION = /^(?:(?:(?:--?|[–—])[a-z]\S{0,20}|list|show)(?:\s+#?\p{Nd}+)?|--show\s+\S{1,20}|help)?$/iu

/** Builds a prompt from the command's input, unless that is empty or an option. */
export function answerTask(
  sessionPrompts: SessionPrompts,
  input: string,
  call: CommandCall,
): Promise<Report> | undefined {
  if (OPTION.test(input.trim())) return undefined
  return sessionPrompts.ask({ question: input, isTyped: true }, 'user', call).then(handleOf)
}

export function subcommands(sessionPrompts: SessionPrompts, host: HostCheck): Subcommand<CommandCall>[] {
  return [
    {
      path: '',
      args: '[task…]',
      summary: messages.bareSummary,
      async run(args, call) {
        const [first] = args.words
        if (first !== undefined) {
          const hint = didYouMean(first.replace(/^\W*/, '--'), ['--list', '--show', '--help'])
          throw new UserError(messages.noSuchOption(first, hint))
        }
        const latest = await sessionPrompts.latest(call.agent)
        return latest
          ? { ...handleOf(latest), blocks: host.warnings() }
          : { title: messages.noneYet, blocks: host.warnings() }
      },
    },
    {
      path: '--list',
      summary: messages.listSummary,
      async run(_, { agent }) {
        const { prompts, problems } = await sessionPrompts.list(agent)
        const warnings = [...problems.map((problem) => warning(causeOf(problem))), ...host.warnings()]
        if (prompts.length === 0) return { title: messages.noneYet, blocks: warnings }
        const head = ['#', messages.from, messages.characters, messages.where]
        const rows = prompts.map((prompt) => [prompt.number, prompt.by, prompt.text.length, whereIs(prompt)])
        return {
          title: messages.listTitle,
          blocks: [{ kind: 'table', head, rows }, ...warnings],
        }
      },
    },
    {
      path: '--show',
      args: '<n>',
      summary: messages.showSummary,
      async run(args, { agent }) {
        const typed = args.text()
        const { prompts } = await sessionPrompts.list(agent)
        const found = prompts.find(({ number }) => number === Number(typed.normalize('NFKC').replace(/^#/, '')))
        if (found) return handleOf(found)
        if (prompts.length === 0) throw new UserError(messages.noneYet)
        const numbers = prompts.map(({ number }) => number).join(', ')
        throw new UserError(messages.noSuchNumber(typed, numbers))
      },
    },
  ]
}
