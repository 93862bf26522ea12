import { type Agent, type Context, projectSession, type TrimmedResult } from '@dsh-lean/core/internal'
import { PLUGIN } from './names.ts'
import { recordOf } from './record.ts'

/** What a session's log says about its calls. */
interface Ledger {
  callCount: number
  /** The calls of the model's latest reply. */
  calls: { id: string; name: string; number: number }[]
  trimmed: TrimmedResult[]
}

export type LedgerOf = (agent: Pick<Agent, 'session'>) => Ledger

export function projectLedger(ctx: Context): LedgerOf {
  return projectSession<Ledger>(ctx, {
    key: `${PLUGIN}/ledger`,
    version: 1,
    initial: { callCount: 0, calls: [], trimmed: [] },
    onEvent(ledger, event) {
      if (event.type === 'assistant/message') return { ...ledger, calls: [] }
      if (event.type === 'tool/call') {
        const call = { id: event.data.callId, name: event.data.name, number: ledger.callCount + 1 }
        return { ...ledger, callCount: call.number, calls: [...ledger.calls, call] }
      }
      // The pruner logs a result a second time, as a replacement.
      if (event.type !== 'tool/result' || event.surfaceOp !== 'append') return ledger
      const records = event.data.message.content.flatMap((block) => recordOf(block) ?? [])
      if (!records[0]) return ledger
      const savedTokens = records.reduce((sum, record) => sum + record.savedTokens, 0)
      return { ...ledger, trimmed: [...ledger.trimmed, { seq: event.seq, tool: records[0].tool, savedTokens }] }
    },
  })
}
