import {
  type Agent,
  type Context,
  foldSession,
  hasWebUi,
  textOf,
  toolResultOf,
  topSessionOf,
  UserError,
} from '@dsh-lean/core/internal'
import type { Settings } from './config.ts'
import { openWorkspace } from './files/workspace.ts'
import { readyId } from './handle.ts'
import { buildPrompt, type Question } from './prompt/build.ts'
import type { Archive } from './store/archive.ts'
import type { Author, Prompt } from './store/record.ts'

/** A session's prompts: its own, its subagents', and those from before it was forked. */
export interface Desk {
  /** Oldest first, with an error for each that cannot be read. */
  list(agent: Agent): Promise<{ prompts: Prompt[]; problems: unknown[] }>
  latest(agent: Agent): Promise<Prompt | undefined>
  ask(question: Question, by: Author, call: { agent: Agent; signal: AbortSignal }): Promise<Prompt>
}

/** The prompts that a session's log announces. The tool's name is no guide, since a gateway logs its own. */
const announced = foldSession(
  () => ({ byTool: new Set<string>(), byCommand: new Set<string>() }),
  ({ byTool, byCommand }, event) => {
    const note = (ids: Set<string>, text = '') => {
      const id = readyId(text)
      if (id !== undefined) ids.add(id)
    }
    if (event.type === 'tool/result') note(byTool, textOf(toolResultOf(event).content))
    if (event.type === 'command/done') note(byCommand, event.data.text)
  },
)

export function openDesk(ctx: Context, archive: Archive, settings: Settings): Desk {
  const logsOf = (agent: Agent) => [agent, topSessionOf(ctx, agent).agent ?? agent].map(announced)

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
      ...logsOf(agent).flatMap(({ byTool }) => [...byTool]),
      ...kept.filter(({ by }) => by !== 'user').map(({ id }) => id),
    ])
    if (used.size < settings.maxEscalationsPerSession) return
    throw new UserError(
      `This session has used its ${settings.maxEscalationsPerSession} escalations (maxEscalationsPerSession). ` +
        'Go on without one. The user can still type /ask-powerful <task>.',
    )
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
        throw new UserError('The prompt would be out of reach: there is no web UI, and the config says store: memory.')
      }
      const draft = await buildPrompt(question, openWorkspace(ctx, agent, signal), settings)
      const saved = queue.then(async () => {
        const { prompts } = await list(agent)
        if (by !== 'user') checkQuota(agent, prompts)
        signal.throwIfAborted()
        const number = (prompts.at(-1)?.number ?? 0) + 1
        return archive.save(topSessionOf(ctx, agent).id, { ...draft, number, by })
      })
      queue = saved.catch(() => {})
      return saved
    },
  }
}
