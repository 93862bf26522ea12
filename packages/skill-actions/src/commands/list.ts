import { basename, join } from 'node:path'
import { type Block, muted, t, warning } from '@dsh-lean/core/internal'
import { TOOL } from '../config.ts'
import type { Services } from '../services.ts'
import type { Listing } from '../tool/listing.ts'
import { type Command, SKILL, STATES } from './shared.ts'

const ORIGINS = { project: t('project', '项目'), user: t('user', '用户') }
const UNLISTED = t(
  `This session began without ${TOOL} and keeps its tool list, for the cache. The model is told how to call it; a new session lists it.`,
  `本会话开始时没有 ${TOOL}，为保住缓存，工具列表保持不变。模型会被告知如何调用；新会话会列出它。`,
)

export function listCommand({ library }: Services, listing: Listing): Command {
  return {
    path: '',
    aliases: ['list', 'ls'],
    summary: t('List the skills, each with its state and the cause', '列出技能及其状态和原因'),
    run(_, { agent }) {
      const { entries, broken, usable, problems } = library.fresh(agent)
      const rows = [
        ...entries.map(({ skill, state, origin, cause }) => [
          skill.name === skill.alias ? skill.name : `${skill.name} (${skill.alias})`,
          STATES[state],
          ORIGINS[origin],
          cause,
        ]),
        ...broken.map(({ folder, problem }) => [basename(folder), t('broken', '有错误'), '', problem]),
      ]
      const blocks: Block[] = [...problems, library.trust.problem() ?? []].flat().map(warning)
      if (rows.length === 0) {
        const folder = join(library.home, 'skills')
        const text = t(
          `Start one with /skills init <name>, or put one in ${folder}.`,
          `用 /skills init <名称> 创建，或放入 ${folder}。`,
        )
        return { title: t('No skills are installed', '尚未安装技能'), blocks: [{ kind: 'text', text }, ...blocks] }
      }
      if (!listing.isListed(agent) && entries.some(({ skill }) => skill.actions.length > 0)) {
        blocks.push(muted(UNLISTED))
      }
      const head = [SKILL, t('State', '状态'), t('From', '来源'), t('Cause', '原因')]
      return {
        title: t(
          `${usable.size} of ${rows.length} skills can be used`,
          `${rows.length} 个技能中有 ${usable.size} 个可用`,
        ),
        blocks: [{ kind: 'table', head, rows, filterable: rows.length > 10 }, ...blocks],
      }
    },
  }
}
