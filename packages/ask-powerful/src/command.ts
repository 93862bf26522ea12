import {
  causeOf,
  type CommandCall,
  didYouMean,
  type Report,
  type Subcommand,
  t,
  UserError,
  warning,
} from '@dsh-lean/core/internal'
import type { Desk } from './desk.ts'
import { readyLine } from './handle.ts'
import type { Prompt } from './store/record.ts'

const NONE_YET = t(
  'This session has no prompt yet. Type /ask-powerful <task>, or tell the agent to ask a more powerful model.',
  '本会话还没有提示词。输入 /ask-powerful <任务>，或让智能体去请教更强的模型。',
)

const whereIs = ({ path, id }: Prompt) => path ?? id

/** The host logs a command's text, so no report here quotes a prompt. The card fetches it by its id. */
const handleOf = (prompt: Prompt): Report => ({ title: readyLine(whereIs(prompt), prompt.text.length) })

export function subcommands(desk: Desk): Subcommand<CommandCall>[] {
  return [
    {
      path: '',
      args: '[task…]',
      summary: t(
        'Show the latest prompt, or build one from this text alone',
        '显示最新的提示词，或仅用这段文字生成一条',
      ),
      async run(args, call) {
        if (args.words.length > 0) {
          refuseMistypedFlag(args.words)
          return handleOf(await desk.ask({ question: args.text() }, 'user', call))
        }
        const latest = await desk.latest(call.agent)
        return latest ? handleOf(latest) : { title: NONE_YET }
      },
    },
    {
      path: '--list',
      summary: t("List this session's prompts", '列出本会话的提示词'),
      async run(_, { agent }) {
        const { prompts, problems } = await desk.list(agent)
        const warnings = problems.map((problem) => warning(causeOf(problem)))
        if (prompts.length === 0) return { title: NONE_YET, blocks: warnings }
        const head = ['#', t('From', '来源'), t('Characters', '字符数'), t('Where', '位置')]
        const rows = prompts.map((prompt) => [prompt.number, prompt.by, prompt.text.length, whereIs(prompt)])
        return {
          title: t('Prompts of this session', '本会话的提示词'),
          blocks: [{ kind: 'table', head, rows }, ...warnings],
        }
      },
    },
    {
      path: '--show',
      args: '<n>',
      summary: t('Show the prompt with this number', '显示该编号的提示词'),
      async run(args, { agent }) {
        const typed = args.text()
        const { prompts } = await desk.list(agent)
        const found = prompts.find(({ number }) => number === Number(typed.normalize('NFKC').replace(/^#/, '')))
        if (found) return handleOf(found)
        if (prompts.length === 0) throw new UserError(NONE_YET)
        const numbers = prompts.map(({ number }) => number).join(', ')
        throw new UserError(
          t(`There is no prompt "${typed}". This session has: `, `没有编号为“${typed}”的提示词。本会话有：`),
          numbers,
        )
      },
    },
  ]
}

/** `--lsit`, `list` or `--show=2` is a slip; a sentence that opens with `--force` is a task. */
function refuseMistypedFlag([first = '', ...rest]: readonly string[]): void {
  if (!/^((--?|[–—])[a-z]\S{0,20}|list|show)$/i.test(first) || !rest.every((word) => /^\d+$/.test(word))) return
  throw new UserError(
    t(`There is no option "${first}".`, `没有选项“${first}”。`),
    didYouMean(first.replace(/^\W*/, '--'), ['--list', '--show', '--help']),
  )
}
