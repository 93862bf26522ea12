import { type Agent, type Report, t, type Text, type ToolSchema } from '@dsh-lean/core/internal'
import type { Parts } from '../parts.ts'
import { nextRequest, sumTokens, tokensOf } from '../request.ts'
import { count } from '../words.ts'
import { activatedTools } from './activity.ts'

export async function listTools(parts: Parts, agent: Agent): Promise<Report> {
  const { deferred } = parts.surfaces.of(agent)
  const used = new Set(activatedTools(agent))
  const resident = (await nextRequest(parts, agent)).tools.filter(({ name }) => !deferred.has(name))
  const activated = [...deferred.values()].filter(({ name }) => used.has(name))
  const waiting = [...deferred.values()].filter(({ name }) => !used.has(name))

  const rows = (state: Text, tools: ToolSchema[]) => tools.map((tool) => [tool.name, state, tokensOf(tool)])
  const [a, b, c] = [resident, activated, waiting].map((tools) => `${count(tools.length)} (${count(sumTokens(tools))})`)
  return {
    title: t(
      `Tools (estimated tokens): resident ${a}, activated ${b}, deferred ${c}`,
      `工具（估算 token）：常驻 ${a}，已激活 ${b}，按需 ${c}`,
    ),
    blocks: [
      {
        kind: 'table',
        filterable: true,
        head: [t('Tool', '工具'), t('State', '状态'), t('Tokens', 'Token')],
        rows: [
          ...rows(t('resident', '常驻'), resident),
          ...rows(t('activated', '已激活'), activated),
          ...rows(t('deferred', '按需'), waiting),
        ],
      },
    ],
  }
}
