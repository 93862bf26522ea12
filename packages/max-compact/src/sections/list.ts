import { type Agent, covers, type Report, t, type Text, warning } from '@dsh-lean/core/internal'
import type { SectionRule } from '../config.ts'
import type { Parts } from '../parts.ts'
import { nextRequest, tokensOf } from '../request.ts'
import { SEALED } from '../words.ts'
import { ruleFor } from './rules.ts'

function describe(rule: SectionRule): string {
  const phrases = rule.rule === 'trim' ? ` ${rule.keep.map((phrase) => JSON.stringify(phrase)).join(' ')}` : ''
  return `${rule.rule}${phrases} (${rule.scope.join(', ')})`
}

export async function listSections(parts: Parts, agent: Agent): Promise<Report> {
  const [stock, now] = [await nextRequest(parts, agent, 'stock'), await nextRequest(parts, agent)]
  const rules = parts.settings.chosen().sections
  const applied = new Set<SectionRule | undefined>()

  const rows = stock.sections.flatMap((section) => {
    const size = tokensOf(now.sections.find(({ name }) => name === section.name) ?? section)
    const rule = ruleFor(section.name, rules, (scope) => covers(parts.ctx, scope, agent))
    applied.add(rule)
    const isWithheld = size === 0 && section.text !== ''
    const note: Text = rule ? describe(rule) : isWithheld ? t('comes with its tool', '随工具提供') : ''
    return section.name.startsWith('max-compact:') && size === 0 ? [] : [[section.name, tokensOf(section), size, note]]
  })
  const others = rules.filter((rule) => !applied.has(rule)).map((rule) => [rule.name, describe(rule)])
  return {
    title: t('Sections of the system text, in estimated tokens', '系统文本的段落（估算 token）'),
    blocks: [
      { kind: 'table', head: [t('Section', '段落'), t('Stock', '原始'), t('Now', '现在'), t('Rule', '规则')], rows },
      ...(others.length > 0
        ? [{ kind: 'table' as const, head: [t('Not in effect here', '在此未生效'), t('Rule', '规则')], rows: others }]
        : []),
      ...(now.isSealed ? [warning(SEALED)] : []),
    ],
  }
}
