import { type Block, muted, t, UserError, warning } from '@dsh-lean/core/internal'
import { entriesNamed } from '../library/view.ts'
import { grantsOf } from '../run/grants.ts'
import type { Services } from '../services.ts'
import { type Command, permissionBlocks, takeFlag } from './shared.ts'

const UNCONFINED = t(
  'Where this machine cannot enforce these permissions, its scripts now run without them and without asking.',
  '当本机无法强制执行这些权限时，其脚本将不受限制、不经询问地运行。',
)

export function trustCommands({ library, log }: Services): Command[] {
  return [
    {
      path: 'trust',
      args: '<name> [--unconfined]',
      summary: t("Trust a project's skill until its files change", '信任项目中的技能，直到其文件发生变化'),
      async run(args, { agent }) {
        const { words, flagged } = takeFlag(args.words, '--unconfined')
        if (words.length > 1) throw new UserError(t('Trust one skill at a time.', '一次只能信任一个技能。'))
        const view = library.fresh(agent)
        const [{ skill }] = entriesNamed(view, words[0])
        // All that it asks for: another session may allow more than this one.
        const blocks: Block[] = permissionBlocks(
          skill,
          grantsOf(skill, view.workspace, 'danger-full-access'),
          view.workspace,
        )
        await library.trust.grant(skill, flagged)
        library.fresh(agent)
        log.write('info', agent, `trusted ${skill.folder}${flagged ? ', unconfined' : ''}`)
        const undo = t(`To take this back: /skills untrust ${skill.name}`, `撤销：/skills untrust ${skill.name}`)
        return {
          title: t(`${skill.name} is trusted until its files change`, `已信任 ${skill.name}，直到其文件发生变化`),
          blocks: [...blocks, ...(flagged ? [warning(UNCONFINED)] : []), muted(undo)],
        }
      },
    },
    {
      path: 'untrust',
      args: '<name>',
      summary: t('Take trust back', '撤销信任'),
      async run(args, { agent }) {
        const [{ skill, origin }] = entriesNamed(library.fresh(agent), args.text())
        await library.trust.revoke(skill)
        library.fresh(agent)
        log.write('info', agent, `untrusted ${skill.folder}`)
        return origin === 'project'
          ? { title: t(`${skill.name} is no longer trusted`, `已不再信任 ${skill.name}`) }
          : {
              title: t(
                `${skill.name} is your own skill. It now runs unconfined only if you approve.`,
                `${skill.name} 是你自己的技能。现在只有经你批准才会不受限运行。`,
              ),
            }
      },
    },
  ]
}
