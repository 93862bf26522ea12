import { type Block, joinText, t, type Text, warning } from '@dsh-lean/core/internal'
import type { Services } from '../services.ts'
import type { Hit } from '../triggers/keywords.ts'
import { createMatcher, decide } from '../triggers/match.ts'
import { type Command, SKILL, STATES } from './shared.ts'

export function whyCommand({ library }: Services): Command {
  return {
    path: 'why',
    args: '<message…>',
    summary: t('Show which triggers a message matches, and which wins', '显示消息命中的触发器及胜出者'),
    run(args, { agent }) {
      const view = library.fresh(agent)
      const { chosen, named, hits, slow } = decide(view, args.text())
      const row = ({ skill, trigger, length }: Hit, verdict: Text) => [
        skill.name,
        trigger,
        skill.priority,
        length,
        verdict,
      ]

      // The patterns of a skill that waits for trust are not run, even here.
      const idle = new Map(
        view.entries
          .filter(({ state }) => state !== 'auto')
          .map((entry) => [entry.state === 'waiting' ? { ...entry.skill, patterns: [] } : entry.skill, entry]),
      )
      const rows = [
        ...hits.map((hit) =>
          row(
            hit,
            named.length > 0 ? t('a named skill goes first', '被点名的技能优先') : verdictOn(hit, hits[0] ?? hit),
          ),
        ),
        ...createMatcher([...idle.keys()])(args.text()).hits.flatMap((hit) => {
          const entry = idle.get(hit.skill)
          return entry ? [row(hit, joinText([STATES[entry.state], entry.cause], ': '))] : []
        }),
      ]
      const head = [SKILL, t('Trigger', '触发器'), t('Priority', '优先级'), t('Length', '长度'), t('Result', '结果')]
      const blocks: Block[] = slow.map(({ skill, pattern }) =>
        warning(t(`${skill.name}: ${pattern} was too slow and was skipped`, `${skill.name}：${pattern} 过慢，已跳过`)),
      )
      const names = chosen.map(({ name }) => name).join(', ')
      const found =
        named.length > 0 ? t(`The message names ${names}`, `消息点名了 ${names}`) : t(`${names} wins`, `${names} 胜出`)
      return {
        title: names ? found : t('This message brings up no skill', '这条消息不会触发任何技能'),
        blocks: rows.length > 0 ? [{ kind: 'table', head, rows }, ...blocks] : blocks,
      }
    },
  }
}

function verdictOn(hit: Hit, winner: Hit): Text {
  if (hit === winner) return t('wins', '胜出')
  if (hit.skill.priority < winner.skill.priority) return t('lower priority', '优先级较低')
  return hit.length < winner.length ? t('shorter match', '匹配较短') : t('later by name', '名称排序靠后')
}
