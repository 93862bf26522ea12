// The one file of bill/ that touches the host. It only listens, so it changes no request.
import {
  type Agent,
  causeOf,
  type Context,
  contain,
  logWarning,
  openStore,
  projectSession,
  type Prompt,
  resolveVariables,
  type Section,
  sessionById,
} from '@dsh-lean/core/internal'
import { z } from 'zod'
import { PLUGIN } from '../names.ts'
import { type Bill, billOf, type SessionLog, type Terms } from './bill.ts'
import type { SectionOf } from './breaks.ts'
import { entriesOf, JOURNAL, paragraphsOf } from './journal.ts'

export interface Reading extends Bill {
  subagents: number
  /** Subagents that are not in the bill, because their logs could not be read. */
  unread: number
}

export type Meter = (agent: Agent, terms: Omit<Terms, 'sectionOf'>) => Promise<Reading>

export function mountMeter(ctx: Context): Meter {
  const journalOf = projectSession(ctx, JOURNAL)
  const sectionNames = rememberSections(ctx)

  function logOf(session: Agent['session']): SessionLog {
    const trimmed = ctx.get('leanResultTrim')?.trimmed({ session }) ?? []
    return {
      entries: entriesOf(journalOf({ session })),
      start: session.inheritedEventCount,
      trimmed: new Map(trimmed.map(({ seq, savedTokens }) => [seq, savedTokens])),
    }
  }

  return async (agent, terms) => {
    const own = logOf(agent.session)
    const ids = new Set(subagentsOf(own))
    const logs: SessionLog[] = []
    // The loop also meets the ids that it adds, which are the subagents' own subagents.
    for (const id of ids) {
      const log = await sessionById(ctx, id).then(logOf, (error: unknown) => logWarning(ctx, causeOf(error)))
      if (!log) continue
      logs.push(log)
      for (const child of subagentsOf(log)) ids.add(child)
    }
    const bill = billOf(own, logs, { ...terms, sectionOf: await sectionNames() })
    return { ...bill, subagents: logs.length, unread: ids.size - logs.length }
  }
}

function subagentsOf({ entries, start }: SessionLog): string[] {
  return entries.flatMap((entry) => (entry.is === 'subagent' && entry.seq >= start ? entry.id : []))
}

const MAX_PARAGRAPHS = 2000
/** `<digest of a paragraph> <name of its section>`, oldest first. */
const SectionNames = z.strictObject({ paragraphs: z.array(z.string()).default([]) })

/** The log holds a system text without the names of its sections, so those are kept in a file beside the settings. */
function rememberSections(ctx: Context): () => Promise<SectionOf> {
  const store = openStore(ctx, { plugin: `${PLUGIN}-sections`, version: 1, schema: SectionNames })
  const assemblies = new WeakMap<Agent['session'], Prompt>()
  let saved = Promise.resolve()

  async function save(lines: Set<string>): Promise<void> {
    if (store.problem() !== undefined || lines.isSubsetOf(new Set(store.read().paragraphs))) return
    await store.update((draft) => {
      draft.paragraphs = [...draft.paragraphs.filter((line) => !lines.has(line)), ...lines].slice(-MAX_PARAGRAPHS)
    })
  }

  ctx.on(
    'system-prompt/assemble',
    async (_, { agent }, next) => {
      const assembly = await next()
      if (agent) assemblies.set(agent.session, assembly)
      return assembly
    },
    { prepend: true },
  )
  ctx.on('session/event', (session, { type }) => {
    const prompt = type === 'system/message' && assemblies.get(session)
    const lines = prompt && contain(ctx, () => linesOf(prompt))
    if (lines) saved = saved.then(() => save(lines)).catch((error: unknown) => logWarning(ctx, causeOf(error)))
  })
  ctx.effect(() => () => saved)

  return async () => {
    await saved
    // The first name wins, because the cache guard sends a text that it holds as one section of ours.
    const lines = store.read().paragraphs.toReversed()
    const names = new Map(lines.map((line) => line.split(/ (.*)/s, 2) as [string, string]))
    return (paragraph) => names.get(paragraph)
  }
}

function linesOf(prompt: Prompt): Set<string> {
  return new Set(
    prompt.sections.flatMap(({ name, text, interpolate }: Section & { interpolate?: boolean }) =>
      paragraphsOf(interpolate === false ? text : resolveVariables(prompt, text)).map((digest) => `${digest} ${name}`),
    ),
  )
}
