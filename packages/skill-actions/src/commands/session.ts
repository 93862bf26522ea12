import { didYouMean, t, UserError } from '@dsh-lean/core/internal'
import { Mode, MODES } from '../config.ts'
import { selects } from '../format/names.ts'
import { trustedEntry } from '../library/view.ts'
import type { Services } from '../services.ts'
import type { Command } from './shared.ts'

/** These only check and answer. The session's log keeps each that succeeds, and `choicesOf` reads it back. */
export function sessionCommands({ library, log }: Services): Command[] {
  const toggle = (verb: 'enable' | 'disable', zh: string): Command => ({
    path: verb,
    args: '<name or prefix>',
    summary: t(`Switch skills ${verb === 'enable' ? 'on' : 'off'} in this session`, `在本会话中${zh}技能`),
    run(args, { agent }) {
      const selector = args.text()
      const skills = library.fresh(agent).entries.map(({ skill }) => skill)
      const names = [...new Set(skills.filter(({ alias }) => selects(selector, alias)).map(({ name }) => name))]
      if (names.length === 0) {
        throw new UserError(
          t(`No skill is named "${selector}" or starts with that word.`, `没有技能名为“${selector}”或以该词开头。`),
          didYouMean(
            selector,
            skills.map(({ name }) => name),
          ),
        )
      }
      log.write('info', agent, `${verb}d ${selector}`)
      const list = names.slice(0, 20).join(', ') + (names.length > 20 ? ', …' : '')
      return {
        title: t(
          `${verb === 'enable' ? 'Enabled' : 'Disabled'} in this session: ${list}`,
          `已在本会话中${zh}：${list}`,
        ),
      }
    },
  })

  return [
    {
      path: 'use',
      args: '<name>',
      summary: t('Bring up a skill with your next message', '随下一条消息启用某个技能'),
      run(args, { agent }) {
        const { name } = trustedEntry(library.fresh(agent), args.text()).skill
        log.write('info', agent, `named by the user: ${name}`)
        return { title: t(`${name} goes to the model with your next message`, `${name} 将随下一条消息发给模型`) }
      },
    },
    toggle('enable', '启用'),
    toggle('disable', '停用'),
    {
      path: 'mode',
      args: `<${MODES.join('|')}>`,
      summary: t('Set how skills are brought up in this session', '设置本会话中技能的加载方式'),
      run(args, { agent }) {
        const mode = Mode.safeParse(args.text()).data
        if (!mode)
          throw new UserError(
            t(`"${args.text()}" is not a mode. Use `, `“${args.text()}”不是模式。可用：`),
            MODES.join(', '),
          )
        log.write('info', agent, `mode ${mode}`)
        return { title: t(`Every skill is ${mode} in this session`, `本会话中所有技能均为 ${mode}`) }
      },
    },
  ]
}
