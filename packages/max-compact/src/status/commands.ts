import { type Agent, muted, type Report, t, type Text } from '@dsh-lean/core/internal'
import type { Commands, Parts } from '../parts.ts'
import { nextRequest, sizeOf } from '../request.ts'
import { count } from '../words.ts'
import { breakdown } from './breakdown.ts'
import { facts } from './facts.ts'
import { warnings } from './warnings.ts'

export function statusCommands(parts: Parts): Commands {
  return [
    {
      path: 'status',
      aliases: [''],
      summary: t("What is on, and where this session's tokens go", '已开启的功能，以及本会话的 token 去向'),
      run: (_, { agent }) => status(parts, agent),
    },
  ]
}

async function status(parts: Parts, agent: Agent): Promise<Report> {
  const [stock, now] = [await nextRequest(parts, agent, 'stock'), await nextRequest(parts, agent)]
  const hint = parts.settings.chosen().lazy.enabled
    ? t('/mc help lists every command.', '/mc help 可列出全部命令。')
    : t('/mc on starts saving. /mc help lists every command.', '/mc on 即可开始节省。/mc help 可列出全部命令。')
  return {
    title: headline(sizeOf(stock), sizeOf(now)),
    blocks: [...warnings(parts, agent, now), facts(parts, agent), breakdown(stock, now), muted(hint)],
  }
}

function headline(stock: number, now: number): Text {
  const [was, is, saved] = [count(stock), count(now), Math.round(100 * (1 - now / stock))]
  const [en, zh] = now < stock ? [`: ${saved}% saved`, `，节省 ${saved}%`] : ['', '']
  return t(
    `About ${is} tokens of fixed overhead a request, against ${was} stock${en}`,
    `每次请求的固定开销约 ${is} token，原始为 ${was}${zh}`,
  )
}
