import {
  type Agent,
  appendNote,
  contain,
  type ContentBlock,
  type Context,
  hostHas,
  isRecord,
  noteTopics,
  rememberFor,
  type ToolExecution,
  workingDirectoryOf,
} from '@dsh-lean/core/internal'
import type { Settings } from './config.ts'
import { History } from './history.ts'
import { GATEWAY, PLUGIN } from './names.ts'
import { restate } from './restate.ts'
import type { LedgerOf } from './session.ts'
import { trim } from './trim.ts'

export function mountTrimming(ctx: Context, ledgerOf: LedgerOf, settings: () => Settings): void {
  const memoryOf = rememberFor((_: Agent['session']) => ({ history: new History(), checkedGeneration: 0 }))

  function trimmed(exec: ToolExecution, own: readonly ContentBlock[], content: readonly ContentBlock[]) {
    const { agent, name: tool } = exec
    const { enabled, references, skipTools } = settings()
    if (!agent || !enabled || skipTools.includes(tool.toLowerCase()) || !hostHas(ctx, 'sessionState')) return undefined
    // Only a call that the model made is answered to the model. A program or a plugin must get the true text.
    const logged = ledgerOf(agent).calls.find(({ id }) => id === exec.callId)
    if (exec.parent || !logged || (logged.name !== tool && logged.name !== GATEWAY)) return undefined

    const memory = memoryOf(agent.session)
    if (references) memory.history = memory.history.updatedTo(agent.session.deriveMessages())
    const call = { tool, args: isRecord(exec.arguments) ? exec.arguments : {} }
    const history = references ? memory.history : undefined
    const setting = { folder: workingDirectoryOf(ctx, agent), number: logged.number, history }
    // What another plugin wrote or changed, such as a manual or the notice of a spill, stays as it is.
    const ownTexts = new Set(own.map((block) => block.type === 'text' && block.text))
    const blocks = content.map(
      (block) => (block.type === 'text' && ownTexts.has(block.text) && trim(call, block.text, setting)) || block,
    )
    return blocks.some((block, index) => block !== content[index]) ? (blocks as ContentBlock[]) : undefined
  }

  // The first listener has the last word, so the others judge the result as its tool made it.
  ctx.on(
    'tools/post-execute',
    async (exec, result, next) => {
      const decision = await next()
      if (result.isError || decision.kind !== 'accept' || 'value' in decision) return decision
      const content = contain(ctx, () => trimmed(exec, result.content, decision.content ?? result.content))
      return content ? { ...decision, content } : decision
    },
    { prepend: true },
  )

  function restateLostLines(agent: Agent): void {
    const memory = memoryOf(agent.session)
    const { replaceGeneration } = agent.session.surface
    if (memory.checkedGeneration === replaceGeneration) return
    const messages = agent.session.deriveMessages()
    const note = restate(messages, new Set(messages.flatMap(({ source }) => noteTopics(source, PLUGIN) ?? [])))
    if (note) appendNote(agent, PLUGIN, note)
    memory.checkedGeneration = replaceGeneration
  }

  // Unlike `agent/pre-step`, this also comes between the compaction that an overflow causes and the retry.
  ctx.on('agent/request', ({ agent }, next) => {
    contain(ctx, () => restateLostLines(agent))
    return next()
  })
}
