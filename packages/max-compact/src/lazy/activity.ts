import {
  type Agent,
  foldSession,
  isInHistory,
  parseArgs,
  type SessionEvent,
  textOf,
  toolResultOf,
} from '@dsh-lean/core/internal'
import { CALL, DISCOVER } from './gateway-schemas.ts'
import { manualsIn } from './manual.ts'
import { matching } from './patterns.ts'
import { unwrap } from './unwrap.ts'

interface Activity {
  /** The tools discovered or called, each with the log position of its latest manual, if one was sent. */
  activated: Map<string, number | undefined>
  /** Tool names of the calls, and arguments of the `/mc` commands, that have not ended. */
  pending: Map<string, string>
}

function apply({ activated, pending }: Activity, event: SessionEvent): void {
  const settle = (id: string) => {
    const started = pending.get(id)
    pending.delete(id)
    return started
  }

  if (event.type === 'tool/call') {
    const { callId, name, arguments: json } = event.data
    pending.set(callId, name === CALL ? (unwrap(json)?.name ?? name) : name)
  } else if (event.type === 'tool/result') {
    const { callId, isError, content } = toolResultOf(event)
    const tool = settle(callId)
    if (tool === undefined) return
    activated.set(tool, activated.get(tool))
    // Only our own text counts, not another tool's output that looks like a manual.
    const manuals = tool === DISCOVER || isError ? manualsIn(textOf(content)) : []
    for (const name of manuals) if (tool === DISCOVER || name === tool) activated.set(name, event.seq)
  } else if (event.type === 'command/run' && event.data.name === 'mc') {
    pending.set(event.data.commandId, event.data.args ?? '')
  } else if (event.type === 'command/done') {
    const typed = settle(event.data.commandId)
    if (typed === undefined || event.data.kind !== 'success') return
    for (const name of releasedBy(typed, [...activated.keys()])) activated.delete(name)
  }
}

function releasedBy(typed: string, names: string[]): string[] {
  const [group, verb, ...patterns] = parseArgs(typed.toLowerCase()).words
  if (group !== 'lazy') return []
  if (verb === 'reset') return names
  return verb === 'release' ? matching(patterns, names) : []
}

const activityOf = foldSession<Activity>(() => ({ activated: new Map(), pending: new Map() }), apply)

/** The tools that this session has discovered or called, and not released. */
export function activatedTools(agent: Agent): string[] {
  return [...activityOf(agent).activated.keys()]
}

/** Whether the model can still read the tool's manual in the conversation. */
export function hasManual(agent: Agent, name: string): boolean {
  const seq = activityOf(agent).activated.get(name)
  return seq !== undefined && isInHistory(agent, seq)
}
