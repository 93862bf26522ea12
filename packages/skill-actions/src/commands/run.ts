import {
  type Args,
  type Block,
  type Context,
  muted,
  t,
  UserError,
  warning,
  realPath,
  writeReachOf,
  writeRootOf,
} from '@dsh-lean/core/internal'
import type { Skill } from '../format/skill.ts'
import { entriesNamed, trustedEntry } from '../library/view.ts'
import { type Params, typedValue } from '../run/params.ts'
import { planRun } from '../run/plan.ts'
import type { Services } from '../services.ts'
import { type Command, permissionBlocks, takeFlag } from './shared.ts'

export function runCommand(ctx: Context, { library, run }: Services): Command {
  return {
    path: 'run',
    args: '<name> [key=value…] [--dry-run]',
    summary: t(
      'Run its actions without the model, or only show the commands and grants',
      '不经模型运行动作，或只显示命令和授权',
    ),
    async run(args, { agent, signal }) {
      const {
        words: [name, ...pairs],
        flagged: isDry,
      } = takeFlag(wordsOf(args), '--dry-run')
      const view = library.fresh(agent)
      const { skill } = isDry ? entriesNamed(view, name)[0] : trustedEntry(view, name)
      const { workspace } = view
      const plan = await planRun({
        skill,
        params: parsePairs(skill, pairs),
        workspace,
        reach: writeReachOf(ctx, agent),
        root: realPath(writeRootOf(ctx, agent)),
      })

      if (isDry) {
        const { quote } = await import('shell-quote')
        const text = plan.steps.map(({ command }) => quote(command.argv)).join('\n')
        return {
          title: t(`${skill.name} would run this in ${workspace}`, `${skill.name} 将在 ${workspace} 中运行以下命令`),
          blocks: [{ kind: 'code', text }, ...permissionBlocks(skill, plan.grants, workspace)],
        }
      }

      const { outcomes, confined } = await run(plan, { agent, signal })
      const blocks = outcomes.flatMap(({ action, output, failure }): Block[] => [
        failure ? warning(`${action}: ${failure}`) : muted(action),
        ...(output ? [{ kind: 'code' as const, text: output }] : []),
      ])
      const withheld = plan.grants.withheld.join(', ')
      if (withheld)
        blocks.push(
          warning(
            t(`This session's sandbox withheld writes to ${withheld}`, `本会话的沙箱拒绝了对 ${withheld} 的写入`),
          ),
        )
      if (!confined) blocks.push(warning(t('This ran unconfined.', '本次运行未受沙箱限制。')))
      const failed = outcomes.some(({ failure }) => failure)
      return {
        title: failed
          ? t(`${skill.name} failed`, `${skill.name} 运行失败`)
          : t(`${skill.name} ran`, `${skill.name} 已运行`),
        blocks,
      }
    },
  }
}

/** As `args.words`, but a quote may also open after the `=`. */
function wordsOf(args: Args): string[] {
  if (args.words.length === 1) return [...args.words]
  const words = args.text().matchAll(/([^\s="']+=)?(?:"([^"]*)"|'([^']*)'|“([^“”]*)”)(?!\S)|\S+/g)
  return [...words].map(([word, key = '', ...quoted]) => {
    const inner = quoted.find((text) => text !== undefined)
    return inner === undefined ? word : key + inner
  })
}

function parsePairs(skill: Skill, pairs: readonly string[]): Params {
  return Object.fromEntries(
    pairs.map((pair) => {
      const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? []
      if (!key)
        throw new UserError(
          t(
            `"${pair}" is not key=value. Quote a value that has spaces.`,
            `“${pair}”不是 key=value。含空格的值请加引号。`,
          ),
        )
      return [key, typedValue(skill, key, value)]
    }),
  )
}
