// `/mc pt`: short forms of what ponytail-rules does.
import { type PonytailService, UserError } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import type { Commands, Plugin } from './change.ts'

export function ponytailCommands({ ctx }: Plugin): Commands {
  function ponytail(): PonytailService {
    const service = ctx.get('leanPonytail')
    if (!service)
      throw new UserError(messages.needsPonytail, 'dsh plugin --profile <profile> add @dsh-lean/ponytail-rules')
    return service
  }

  return [
    {
      path: 'pt',
      args: '[off|lite|full|ultra]',
      summary: messages.helpPt,
      run: ({ words: [level] }, { agent }) =>
        level === undefined ? ponytail().levels(agent) : ponytail().setSessionLevel(agent, level),
    },
    {
      path: 'pt default',
      args: '<off|lite|full|ultra>',
      summary: messages.helpPtDefault,
      run: (args, { agent }) => ponytail().setBaseline(agent, args.text()),
    },
    { path: 'pt skills', summary: messages.helpPtSkills, run: (_, { agent }) => ponytail().skills(agent) },
  ]
}
