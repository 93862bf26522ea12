import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs'
import { cp } from 'node:fs/promises'
import { findPackageJSON } from 'node:module'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { type Block, muted, realPath, t, UserError } from '@dsh-lean/core/internal'
import { aliasOf, MAX_NAME_LENGTH, NAME } from '../format/names.ts'
import { loadSkill, MANIFEST } from '../format/skill.ts'
import type { Services } from '../services.ts'
import { type Command, takeFlag } from './shared.ts'

const STARTER = 'starter'

export function initCommand({ library, log }: Services): Command {
  return {
    path: 'init',
    args: '<name> [--user]',
    summary: t(
      'Write a working skill into this project, or into your own folder',
      '在本项目或你的个人文件夹中生成一个可用的技能',
    ),
    async run(args, { agent }) {
      const {
        words: [name, extra],
        flagged,
      } = takeFlag(args.words, '--user')
      if (extra !== undefined || !NAME.test(name) || name.length > MAX_NAME_LENGTH) {
        throw new UserError(
          t(
            'A name is up to 64 letters and digits, joined by - _ or . such as ',
            '名称最多 64 个字母或数字，以 - _ . 连接，例如 ',
          ),
          'projectA.daily-report',
        )
      }
      const view = library.fresh(agent)
      const isUsers = flagged || view.workspace === realPath(homedir())
      const base = isUsers ? library.home : join(view.workspace, '.ponytail')
      const folder = join(base, 'skills', name)
      const twin = view.entries.find(
        ({ skill, origin }) => skill.alias === aliasOf(name) && (origin === 'user') === isUsers,
      )
      if (twin || existsSync(folder))
        throw new UserError(
          t('Nothing was written. It exists: ', '未写入任何内容。已存在：'),
          twin?.skill.folder ?? folder,
        )

      const blocks: Block[] = []
      if (realPath(base) !== realPath(join(homedir(), '.ponytail')) && keepOptIn(base)) {
        const text = t(
          `Also wrote an empty ${join(base, 'state')}, which keeps ponytail's rules on here.`,
          `另写入了空文件 ${join(base, 'state')}，使 ponytail 规则在此保持启用。`,
        )
        blocks.push(muted(text))
      }
      await scaffold(folder, name)
      if (!isUsers)
        await library.trust.grant(
          loadSkill(folder, () => {}),
          false,
        )
      library.fresh(agent)
      log.write('info', agent, `created ${folder}`)

      const retrust = t(
        `It is trusted as it is. After an edit, run /skills trust ${name}.`,
        `当前内容已受信任。修改后请运行 /skills trust ${name}。`,
      )
      if (!isUsers) blocks.unshift({ kind: 'text', text: retrust })
      const tryIt: Block = { kind: 'code', text: `/skills test ${name}\n/skills use ${name}` }
      return { title: t(`Created ${folder}`, `已创建 ${folder}`), blocks: [tryIt, ...blocks] }
    },
  }
}

/** A bare `.ponytail/` switches ponytail-rules on, but one that holds our skills does so only with a `state` or rules. */
function keepOptIn(base: string): boolean {
  const settledBy = ['state', 'rules.md', 'skills/ponytail/SKILL.md', `skills/*/${MANIFEST}`]
  if (!existsSync(base) || globSync(settledBy, { cwd: base }).length > 0) return false
  writeFileSync(join(base, 'state'), '')
  return true
}

/** The example of that name if there is one, else the starter under the new name. */
async function scaffold(folder: string, name: string): Promise<void> {
  const examples = join(dirname(findPackageJSON('.', import.meta.url) ?? ''), 'examples')
  const example = existsSync(join(examples, name)) ? name : STARTER
  await cp(join(examples, example), folder, { recursive: true })
  for (const file of example === name ? [] : [MANIFEST, 'samples.yaml'].map((each) => join(folder, each))) {
    const words = `run ${name.replace(/[._-]/g, ' ')}`
    const text = readFileSync(file, 'utf8')
      .replace(`name: ${STARTER}`, `name: '${name}'`)
      .replaceAll(`run ${STARTER}`, words)
    writeFileSync(file, text)
  }
}
