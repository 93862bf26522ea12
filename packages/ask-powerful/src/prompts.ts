import {
  type Agent,
  type Context,
  hasWebUi,
  hostHas,
  joinText,
  projectSession,
  textOf,
  topSessionOf,
  UserError,
} from '@dsh-lean/core/internal'
import type { Settings } from './config.ts'
import { openWorkspace } from './files/workspace.ts'
import { announcedId } from './handle.ts'
import { messages } from './locales/index.ts'
import { PLUGIN } from './names.ts'
import { buildPrompt, type Question } from './prompt/build.ts'
import type { Review } from './review.ts'
import type { Archive } from './store/archive.ts'
import type { Author, Prompt } from './store/record.ts'

/** A session's prompts: its own, its subagents', and those from before it was forked. */
export interface SessionPrompts {
  /** Oldest first, with an error for each that cannot be read. */
  list(agent: Agent): Promise<{ prompts: Prompt[]; problems: unknown[] }>
  latest(agent: Agent): Promise<Prompt | undefined>
  ask(question: Question, by: Author, call: { agent: Agent; signal: AbortSignal }): Promise<Prompt>
}

/** The ids of the prompts that a session's log announces. */
interface Announced {
  byTool: string[]
  byCommand: string[]
}

/** The tool's name is no guide, since a gateway logs its own. */
function watchLogs(ctx: Context): (agent: Agent) => Announced {
  const add = (state: Announced, key: keyof Announced, id?: string): Announced =>
    id === undefined || state[key].includes(id) ? state : { ...state, [key]: [...state[key], id] }
  return projectSession<Announced>(ctx, {
    key: `${PLUGIN}/prompts`,
    version: 1,
    initial: { byTool: [], byCommand: [] },
    onEvent(state, { type, data }) {
      if (type !== 'tool/result' && type !== 'tool/ptc-dispatch') return state
      const { content } = type === 'tool/result' ? data.message : data
      return add(state, 'byTool', announcedId({ text: textOf(content), meta: 'meta' in data ? data.meta : undefined }))
    },
    onCommand: (state, { name, text }) => (name === PLUGIN ? add(state, 'byCommand', announcedId({ text })) : state),
  })
}

export function openPrompts(ctx: Context, archive: Archive, review: Review, settings: Settings): SessionPrompts {
  const announced = watchLogs(ctx)
  const logsOf = (agent: Agent) =>
    hostHas(ctx, 'sessionState') ? [agent, topSessionOf(ctx, agent).agent ?? agent].map(announced) : []

  function idsOf(agent: Agent): Promise<string[]> {
    const logged = logsOf(agent).flatMap(({ byTool, byCommand }) => [...byTool, ...byCommand])
    return archive.find(topSessionOf(ctx, agent).id, new Set(logged))
  }

  async function list(agent: Agent) {
    const loaded = await Promise.allSettled((await idsOf(agent)).map((id) => archive.load(id)))
    return {
      prompts: loaded.flatMap((result) => (result.status === 'fulfilled' && result.value ? [result.value] : [])),
      problems: loaded.flatMap((result): unknown[] => (result.status === 'rejected' ? [result.reason] : [])),
    }
  }

  /** The log outlasts the archive, and the archive knows of subagents' calls, so the quota counts both. */
  function checkQuota(agent: Agent, kept: Prompt[]): void {
    const used = new Set([
      ...logsOf(agent).flatMap(({ byTool }) => byTool),
      ...kept.filter(({ by }) => by !== 'user').map(({ id }) => id),
    ])
    if (used.size < settings.maxEscalationsPerSession) return
    throw new UserError(messages.quotaUsed(settings.maxEscalationsPerSession))
  }

  // Subagents ask side by side. Taking turns keeps numbers unique and the quota exact.
  let queue: Promise<unknown> = Promise.resolve()

  return {
    list,
    async latest(agent) {
      for (const id of (await idsOf(agent)).toReversed()) {
        const prompt = await archive.load(id)
        if (prompt) return prompt
      }
      return undefined
    },
    async ask(question, by, { agent, signal }) {
      if (settings.store === 'memory' && !hasWebUi(ctx)) {
        throw new UserError(messages.outOfReach)
      }
      const { draft, originals, failure } = await buildPrompt(question, openWorkspace(ctx, agent, signal), settings)
      if (failure && !question.isTyped) throw new UserError(joinText([messages.noFileUsable, failure], '\n'))
      const saved = queue.then(async () => {
        const { prompts } = await list(agent)
        if (by !== 'user') checkQuota(agent, prompts)
        signal.throwIfAborted()
        const number = (prompts.at(-1)?.number ?? 0) + 1
        return archive.save(topSessionOf(ctx, agent).id, { ...draft, number, by })
      })
      queue = saved.catch(() => {})
      const prompt = await saved
      review.hold(prompt.id, originals)
      // The host has emptied the composer by now, so a typed task is saved even when it fails.
      if (failure) throw new UserError(joinText([messages.textIsKept, failure], '\n'))
      return prompt
    },
  }
}
