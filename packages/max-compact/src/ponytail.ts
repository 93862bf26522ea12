import { type PonytailService, t, UserError } from '@dsh-lean/core/internal'
import type { Commands, Parts } from './parts.ts'

/** `/mc pt`: short forms of what ponytail-rules does. */
export function ponytailCommands({ ctx }: Parts): Commands {
  function ponytail(): PonytailService {
    const service = ctx.get('leanPonytail')
    if (service) return service
    throw new UserError(
      t('/mc pt needs ponytail-rules. Install it: ', '/mc pt 需要 ponytail-rules，请安装：'),
      'dsh plugin --profile <profile> add @dsh-lean/ponytail-rules',
    )
  }

  return [
    {
      path: 'pt',
      args: '[off|lite|full|ultra]',
      summary: t("Show ponytail's levels, or set this session's", '查看 ponytail 级别，或设置本会话的级别'),
      run: ({ words: [level] }, { agent }) =>
        level === undefined ? ponytail().levels(agent) : ponytail().setSessionLevel(agent, level),
    },
    {
      path: 'pt default',
      args: '<off|lite|full|ultra>',
      summary: t("Set ponytail's baseline", '设置 ponytail 的基线级别'),
      run: (args, { agent }) => ponytail().setBaseline(agent, args.text()),
    },
    {
      path: 'pt skills',
      summary: t("List ponytail's skills", '列出 ponytail 的技能'),
      run: (_, { agent }) => ponytail().skills(agent),
    },
  ]
}
