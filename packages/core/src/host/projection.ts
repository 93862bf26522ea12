import { causeOf, contain, logWarning } from '../errors.ts'
import { hostHas } from './features.ts'
import type { Agent, Context, SessionEvent } from './types.ts'

/** A slash command that succeeded. */
export interface FinishedCommand {
  name: string
  /** What was typed after the name. Empty if the command keeps that out of the log. */
  args: string
  /** Its logged reply. */
  text: string
  seq: number
}

/** State derived from a session's own log, so that resume, fork and compaction keep it. */
export interface Projection<State> {
  /** Unique among all plugins, such as `ponytail-rules/level`. */
  key: string
  /** The host caches the state on disk. Raise this whenever its shape or meaning changes. */
  version: number
  /** Plain JSON, which is never changed in place: no Map, no Set and no `undefined`. */
  initial: State
  /** Returns `state` itself for an event that does not bear on it. */
  onEvent?(state: State, event: SessionEvent): State
  onCommand?(state: State, command: FinishedCommand): State
}

interface Cell<State> {
  state: State
  /** The log tells a command's input and its outcome in two events. These have had only the first, by command id. */
  running: Record<string, Pick<FinishedCommand, 'name' | 'args'>>
}

/** Has the host keep `projection` up to date for every session. Returns its reader. */
export function projectSession<State>(
  ctx: Context,
  projection: Projection<State>,
): (agent: Pick<Agent, 'session'>) => State {
  const key = `dsh-lean/${projection.key}`
  let stateOf = (session: Agent['session']) => ctx.get('sessionProjections')?.stateOf?.(session, key)
  async function register(scope: Context): Promise<void> {
    if (!hostHas(scope, 'sessionState')) return
    const handle = await scope.get('sessionProjections')?.register<Cell<State>>({
      key,
      stateVersion: projection.version,
      stateSchema: { parse: (stored) => structuredClone(stored) as Cell<State> },
      init: () => ({ state: projection.initial, running: {} }),
      // The host applies every plugin's projection in one loop, which an error would end.
      apply: (cell, event) => contain(ctx, () => advance(projection, cell, event)) ?? cell,
    })
    // Later hosts deprecate the registry's `stateOf` for the one that a registration resolves to.
    if (handle?.stateOf) stateOf = handle.stateOf.bind(handle)
  }
  // A plugin that is switched on beside live sessions reads at once, before `inject` has run. The host counts both.
  register(ctx).catch((error: unknown) => logWarning(ctx, causeOf(error)))
  ctx.inject(['sessionProjections'], register)
  return ({ session }) => {
    const cell = stateOf(session) as Cell<State> | undefined
    if (!cell) throw new Error('this DSH keeps no state for its sessions')
    return cell.state
  }
}

function advance<State>(projection: Projection<State>, cell: Cell<State>, event: SessionEvent): Cell<State> {
  const state = projection.onEvent ? projection.onEvent(cell.state, event) : cell.state
  if (projection.onCommand && event.type === 'command/run') {
    const { commandId, name, args = '' } = event.data
    return { state, running: { ...cell.running, [commandId]: { name, args } } }
  }
  if (projection.onCommand && event.type === 'command/done') {
    const { commandId, kind, text = '' } = event.data
    const { [commandId]: command, ...running } = cell.running
    const succeeded = command && kind === 'success'
    return { state: succeeded ? projection.onCommand(state, { ...command, text, seq: event.seq }) : state, running }
  }
  return state === cell.state ? cell : { ...cell, state }
}
