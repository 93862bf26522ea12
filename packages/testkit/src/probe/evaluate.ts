import type { Context } from '@deepseek-ai/cordis'
import type { Row } from '../home.ts'
import type { Rig } from '../rig.ts'

/** The row that `evaluate` needs. */
export const probe: Row = { id: 'probe', name: new URL('plugin.ts', import.meta.url) }

/** Runs `inHost` inside the host, on its root context. It travels as text, so it can use nothing from outside but `arg`. */
export function evaluate<Result, Arg = undefined>(
  rig: Pick<Rig, 'host'>,
  inHost: (ctx: Context, arg: Arg) => Result,
  arg?: Arg,
): Promise<Awaited<Result>> {
  return rig.host.api.rpc('probe/evaluate', { source: String(inHost), arg })
}
