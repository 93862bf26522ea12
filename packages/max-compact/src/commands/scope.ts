import {
  type Agent,
  type Block,
  didYouMean,
  nearest,
  parseScope,
  type Scope,
  UserError,
  warning,
} from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import type { Plugin } from './change.ts'

/** Reads the scope of a command, where `this` is the session. A slip is refused; an id that may come later is noted. */
export async function typedScope(
  { ctx, clones }: Plugin,
  agent: Agent,
  words: readonly string[],
): Promise<{ scope: Scope; notes: Block[] }> {
  const scope = parseScope(parseScope(words).map((id) => (id === 'this' ? agent.id : id)))
  const named = ['all', 'subagents', ...((await clones.presets()?.list()) ?? []).map(({ id }) => id)]
  const sessions = (ctx.get('agents')?.list() ?? []).map(({ id }) => id.toLowerCase())
  const unknown = scope.filter((id) => !named.includes(id) && !sessions.includes(id))

  const slip = unknown.find((id) => id.includes(':') || nearest(id, named).length > 0)
  if (slip !== undefined) throw new UserError(messages.notAScope(slip, didYouMean(slip, named)))
  return { scope, notes: unknown.length > 0 ? [warning(messages.unknownScope(unknown.join(', ')))] : [] }
}
