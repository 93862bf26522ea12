import { type Agent, type Block, covers, joinText, type Scope, t, type Text } from '@dsh-lean/core/internal'
import type { Parts } from '../parts.ts'
import { count, OFF, ON } from '../words.ts'
import { usageOf } from './usage.ts'

/** What is on, a line a feature. */
export function facts({ ctx, settings, surfaces }: Parts, agent: Agent): Block {
  const { lazy, toolDiet, sections, prompt, persona } = settings.chosen()
  const deferred = count(surfaces.of(agent).deferred.size)

  function scoped(isSet: boolean, scope: Scope, here: Text = ''): Text {
    if (!isSet) return OFF
    const where = covers(ctx, scope, agent) ? here : t('; not this session', '；不含本会话')
    return joinText([t(`on for ${scope.join(', ')}`, `对 ${scope.join(', ')} 开启`), where])
  }
  const personaWins = ctx.get('leanAnchor')
    ? t("; wins over the preset's and the anchor's", '；优先于预设和锚定的人设')
    : t("; wins over the preset's", '；优先于预设的人设')

  return {
    kind: 'facts',
    rows: [
      [
        t('Lazy tools', '按需工具'),
        lazy.enabled
          ? t(`on, ${lazy.mode} mode, ${deferred} deferred`, `开，${lazy.mode} 模式，${deferred} 个按需加载`)
          : OFF,
      ],
      [t('Tool diet', '工具精简'), toolDiet ? ON : OFF],
      [t('Section rules', '段落规则'), count(sections.length)],
      [t('Prompt layer', '提示层'), scoped(prompt.text !== '' || prompt.file !== '', prompt.scope)],
      [t('Persona', '人设'), scoped(persona.text !== '', persona.scope, personaWins)],
      [t('Cache hits', '缓存命中'), cacheHits(agent)],
    ],
  }
}

function cacheHits(agent: Agent): Text {
  const { hit, miss } = usageOf(agent)
  if (hit + miss === 0) return t('no request yet', '尚无请求')
  const [rate, total] = [Math.floor((100 * hit) / (hit + miss)), count(hit + miss)]
  return t(
    `${rate}% of ${total} input tokens, as the provider reported`,
    `共 ${total} 个输入 token，命中 ${rate}%（服务商报告）`,
  )
}
