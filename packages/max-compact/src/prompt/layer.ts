import {
  type Agent,
  type Context,
  type FileState,
  locate,
  logWarning,
  type Prompt,
  setText,
  watchFile,
  workspaceOf,
} from '@dsh-lean/core/internal'
import { MAX_TEXT_LENGTH } from '../config.ts'
import type { Settings } from '../settings.ts'

export const LAYER_SECTION = 'max-compact:prompt'
/** Past the last order that any host uses. */
const LAST = 1_000_000

export interface Layer {
  /** The typed text, then the file's; and why the file's is missing, if it is. */
  read(agent: Agent, settings: { text: string; file: string }): { text: string; problem?: string }
  rewrite(prompt: Prompt, agent: Agent, settings: Settings['prompt']): void
}

export function mountLayer(ctx: Context): Layer {
  const watched = new WeakMap<Agent, { path: string; read: () => FileState<string> }>()
  let reported: string | undefined
  ctx.systemPrompt.section({ name: LAYER_SECTION, order: LAST, text: '' })

  function read(agent: Agent, { text, file }: { text: string; file: string }): ReturnType<Layer['read']> {
    if (file === '') return { text }
    const path = locate(workspaceOf(agent), file)
    const known = watched.get(agent)
    const watch = known?.path === path ? known : { path, read: watchFile(path, MAX_TEXT_LENGTH, (body) => body.trim()) }
    watched.set(agent, watch)
    const { value, problem = `${path}: no such file` } = watch.read()
    return value === undefined ? { text, problem } : { text: [text, value].filter(Boolean).join('\n\n') }
  }

  return {
    read,
    rewrite(prompt, agent, settings) {
      const { text, problem } = read(agent, settings)
      if (problem !== undefined && problem !== reported) logWarning(ctx, `prompt file left out: ${problem}`)
      reported = problem
      const section = prompt.sections.find(({ name }) => name === LAYER_SECTION)
      if (!section || text === '') return
      setText(prompt, section, text)
      // Another plugin's rewrite may have appended a section of its own.
      prompt.sections = [...prompt.sections.filter((other) => other !== section), section]
    },
  }
}
