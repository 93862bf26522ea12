import {
  type Agent,
  type Block,
  didYouMean,
  nearest,
  parseScope,
  type Scope,
  t,
  UserError,
  warning,
} from '@dsh-lean/core/internal'
import type { Parts } from './parts.ts'

/** Reads the scope of a command, where `this` is the session. A slip is refused; an id that may come later is noted. */
export async function typedScope(
  { ctx, clones }: Parts,
  agent: Agent,
  words: readonly string[],
): Promise<{ scope: Scope; notes: Block[] }> {
  const scope = parseScope(parseScope(words).map((id) => (id === 'this' ? agent.id : id)))
  const named = ['all', 'subagents', ...((await clones.shelf()?.list()) ?? []).map(({ id }) => id)]
  const sessions =
    ctx
      .get('agents')
      ?.list()
      .map(({ id }) => id.toLowerCase()) ?? []
  const unknown = scope.filter((id) => !named.includes(id) && !sessions.includes(id))

  const slip = unknown.find((id) => id.includes(':') || nearest(id, named).length > 0)
  if (slip !== undefined) {
    throw new UserError(
      t(
        `"${slip}" is not a scope: use all, subagents, this, or session or preset ids.`,
        `“${slip}”不是作用范围：请使用 all、subagents、this，或会话、预设的 id。`,
      ),
      didYouMean(slip, named),
    )
  }
  const ids = unknown.join(', ')
  const note = warning(t(`No preset or open session is called ${ids}.`, `没有名为 ${ids} 的预设或已打开的会话。`))
  return { scope, notes: unknown.length > 0 ? [note] : [] }
}
