import type { Row } from '../home.ts'
import { overhead } from '../meters.ts'
import { type Model, type Reply, startModel } from '../model.ts'
import { type ModelRequest, toolNames } from '../request.ts'
import { boot } from '../rig.ts'

const REMEMBER = 'mcp__memory__create_entities'

/** A model that answers any message with one discovery and one call, and says how large each request was. */
export async function startOfflineModel(rows: Row[]): Promise<Model> {
  await using stockHost = await boot({ rows })
  const { first: stock } = await (await stockHost.open()).say('hello')

  return startModel((request) => {
    const size = (sent: ModelRequest) => overhead(sent, '').toLocaleString('en')
    const stockSize = size({ ...stock, messages: request.messages })
    const sizes = `This request: **${size(request)} tokens**. The stock host's, with the same history: **${stockSize}**.`
    return nextReply(request, `*Offline scripted model: it does not read your message.* ${sizes}\n\n`)
  })
}

function nextReply(request: ModelRequest, lead: string): Reply {
  if (!toolNames(request).includes('mc_call'))
    return `${lead}Lazy tools are not in this request. \`/mc\` says why, or \`/anchor\` if this is an anchored opening.`
  const previous = request.messages.findLast(({ role }) => role === 'assistant')?.text ?? ''
  if (previous.includes('\nmc_call {')) {
    return `${lead}The search and the call changed neither the tool list nor the system text, so the cache held. Type \`/mc\` to see where the tokens go, or \`/mc off\` to compare.`
  }
  if (previous.includes('\nmc_discover {')) {
    const entities = [
      { name: `Visit ${request.messages.length}`, entityType: 'event', observations: ['Tried dsh-lean'] },
    ]
    const args = { name: REMEMBER, arguments: { entities } }
    return { say: `${lead}The search gave me the schema of \`${REMEMBER}\`. Now I call it.`, tool: 'mc_call', args }
  }
  return {
    say: `${lead}I want to note your visit. No tool in my list does that, so I search for one.`,
    tool: 'mc_discover',
    args: { query: 'create entities in the knowledge graph' },
  }
}
