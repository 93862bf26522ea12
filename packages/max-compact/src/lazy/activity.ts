import {
  type Agent,
  type Context,
  projectSession,
  isInHistory,
  parseArgs,
  type SessionEvent,
  textOf,
  type ToolSchema,
} from '@dsh-lean/core/internal'
import { CALL, DISCOVER } from './gateway-schemas.ts'
import { manualOf, manualsIn } from './manual.ts'
import { matching } from './patterns.ts'
import { unwrap } from './unwrap.ts'

interface Activity {
  /** The tools discovered or called. */
  activated: Set<string>
  /** Each manual and line of guidance that was sent, with its tool and its latest position in the log. */
  sent: Map<string, { name?: string; seq: number }>
  /** Tool names of the calls, and arguments of the `/mc` commands, that have not ended. */
  pending: Map<string, string>
}

function apply({ activated, sent, pending }: Activity, event: SessionEvent): void {
  const settle = (id: string) => {
    const started = pending.get(id)
    pending.delete(id)
    return started
  }

  if (event.type === 'tool/call') {
    const { callId, name, arguments: json } = event.data
    pending.set(callId, name === CALL ? (unwrap(json)?.name ?? name) : name)
  } else if (event.type === 'tool/result') {
    const {
      source: { callId },
      content,
    } = event.data.message
    const tool = settle(callId)
    if (tool === undefined) return
    activated.add(tool)
    const lines = manualsIn(textOf(content))
    // Only our own text counts, not another tool's output that looks like a manual.
    if (tool !== DISCOVER && lines[0]?.name !== tool) return
    for (const { line, name } of lines) {
      if (name !== undefined && tool === DISCOVER) activated.add(name)
      sent.set(line, { name, seq: event.seq })
    }
  } else if (event.type === 'command/run' && event.data.name === 'mc') {
    pending.set(event.data.commandId, event.data.args ?? '')
  } else if (event.type === 'command/done') {
    const typed = settle(event.data.commandId)
    if (typed === undefined || event.data.kind !== 'success') return
    const released = releasedBy(typed, [...activated])
    if (released.length === 0) return
    for (const name of released) activated.delete(name)
    for (const [line, { name }] of sent) if (name === undefined || !activated.has(name)) sent.delete(line)
  }
}

function releasedBy(typed: string, names: string[]): string[] {
  const [group, verb, ...patterns] = parseArgs(typed.toLowerCase()).words
  if (group !== 'lazy') return []
  if (verb === 'reset') return names
  return verb === 'release' ? matching(patterns, names) : []
}

type Stored = [string[], [string, { name?: string; seq: number }][], [string, string][]]
const revive = ([activated, sent, pending]: Stored): Activity => ({
  activated: new Set(activated),
  sent: new Map(sent),
  pending: new Map(pending),
})
let storedOf: (agent: Agent) => Stored
const activityOf = (agent: Agent) => revive(storedOf(agent))

export function projectActivity(ctx: Context): void {
  storedOf = projectSession<Stored>(ctx, {
    key: 'max-compact/activity',
    version: 1,
    initial: [[], [], []],
    onEvent(stored, event) {
      if (!/^(tool|command)\//.test(event.type)) return stored
      const activity = revive(stored)
      apply(activity, event)
      return JSON.parse(JSON.stringify([[...activity.activated], [...activity.sent], [...activity.pending]])) as Stored
    },
  })
}

/** The tools that this session has discovered or called, and not released. */
export function activatedTools(agent: Agent): string[] {
  return [...activityOf(agent).activated]
}

/** Whether the model can still read this manual or line of guidance in the conversation. */
export function canRead(agent: Agent, line: string): boolean {
  const seq = activityOf(agent).sent.get(line)?.seq
  return seq !== undefined && isInHistory(agent, seq)
}

/** False again once a server changes the tool. */
export function hasManual(agent: Agent, tool: ToolSchema): boolean {
  return canRead(agent, manualOf(tool))
}
