import { type Agent, type Context, foldSession, parseArgs, topSessionOf } from '@dsh-lean/core/internal'
import { COMMAND } from '../config.ts'

const VERBS = ['enable', 'disable', 'mode', 'use'] as const

/** A `/skills` command that succeeded and holds for its session. */
export interface Choice {
  verb: (typeof VERBS)[number]
  argument: string
  seq: number
}

const fold = foldSession(
  () => ({ running: new Map<string, Omit<Choice, 'seq'>>(), choices: [] as readonly Choice[] }),
  (state, event) => {
    if (event.type === 'command/run' && event.data.name === COMMAND) {
      const [word = '', argument] = parseArgs(event.data.args ?? '').words
      const verb = VERBS.find((known) => known === word.toLowerCase())
      if (verb && argument) state.running.set(event.data.commandId, { verb, argument })
    } else if (event.type === 'command/done') {
      const choice = state.running.get(event.data.commandId)
      state.running.delete(event.data.commandId)
      if (choice && event.data.kind === 'success') state.choices = [...state.choices, { ...choice, seq: event.seq }]
    }
  },
)

/** Oldest first, and the same array until another is made. A subagent follows the session that it was started from. */
export function choicesOf(ctx: Context, agent: Agent): readonly Choice[] {
  return fold(topSessionOf(ctx, agent).agent ?? agent).choices
}
