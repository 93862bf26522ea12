import { type Agent, didYouMean, muted, type Report, t, UserError } from '@dsh-lean/core/internal'
import type { Commands, Parts } from '../parts.ts'
import { activatedTools } from './activity.ts'
import { matching } from './patterns.ts'

/** These only answer. The host logs each command that succeeds, and `activity.ts` reads the release from there. */
export function releaseCommands({ surfaces }: Parts): Commands {
  const activated = (agent: Agent) => {
    const { deferred } = surfaces.of(agent)
    return activatedTools(agent).filter((name) => deferred.has(name))
  }

  function released(agent: Agent, names: string[]): Report {
    if (names.length === 0) return { title: t('No tool is activated.', '没有已激活的工具。') }
    const text = surfaces.of(agent).isNative
      ? t(
          'The tool list changes, so the next request misses the cache once.',
          '工具列表有变化，下一次请求会有一次缓存未命中。',
        )
      : t('The next search sends the schema again. The cache is kept.', '下次搜索会重新发送 schema，缓存不受影响。')
    return {
      title: t(`Released: ${names.join(', ')}`, `已释放：${names.join(', ')}`),
      blocks: [muted(text)],
    }
  }

  return [
    {
      path: 'lazy release',
      args: '<tool or glob…>',
      summary: t("Undo a tool's activation in this session", '取消工具在本会话中的激活'),
      run({ words }, { agent }) {
        const names = matching(words, activated(agent))
        if (names.length > 0) return released(agent, names)
        const typed = words.join(' ')
        throw new UserError(
          t(`No activated tool matches "${typed}".`, `没有与“${typed}”匹配的已激活工具。`),
          didYouMean(typed, activated(agent)),
        )
      },
    },
    {
      path: 'lazy reset',
      summary: t('Undo every activation in this session', '取消本会话中的全部激活'),
      run: (_, { agent }) => released(agent, activated(agent)),
    },
  ]
}
