import { type Agent, covers, t } from '@dsh-lean/core/internal'
import { change } from '../change.ts'
import type { Commands, Parts } from '../parts.ts'
import { scopeCommand } from './scope-command.ts'

/** The user's persona, if it replaces this agent's. */
export function personaFor({ ctx, settings }: Parts, agent: Agent): string | undefined {
  const persona = settings.active()?.persona
  return persona?.text && covers(ctx, persona.scope, agent) ? persona.text : undefined
}

export function personaCommands(parts: Parts): Commands {
  return [
    {
      path: 'persona',
      summary: t('Show the persona', '查看人设'),
      run() {
        const { text, scope } = parts.settings.chosen().persona
        if (text === '') return { title: t("Each agent has its preset's persona.", '各代理使用其预设的人设。') }
        const ids = scope.join(', ')
        return { title: t(`The persona for ${ids}`, `${ids} 的人设`), blocks: [{ kind: 'code', text }] }
      },
    },
    {
      path: 'persona set',
      args: '<text…>',
      summary: t("Replace the preset's persona", '替换预设的人设'),
      run: (args, { agent }) =>
        change(parts, agent, {
          title: t("Your persona replaces the preset's.", '已用你的人设替换预设的人设。'),
          editsText: true,
          save: (draft) => void (draft.persona.text = args.text()),
        }),
    },
    {
      path: 'persona off',
      summary: t("Return to the preset's persona", '恢复预设的人设'),
      run: (_, { agent }) =>
        change(parts, agent, {
          title: t("The preset's persona is back.", '已恢复预设的人设。'),
          save: (draft) => void (draft.persona.text = ''),
        }),
    },
    scopeCommand(parts, 'persona'),
  ]
}
