import { contain } from '../errors.ts'
import { setText } from '../literal.ts'
import { hostHas } from './features.ts'
import { selectionOf } from './model.ts'
import type { Agent, AssembleContext, Context, Prompt, PromptAssembly, Section } from './types.ts'

/** A later host's notice that a section is gone, which must not be emptied. */
const isRetired = (section: Section & { retire?: boolean }) => section.retire === true

/**
 * Lets `rewrite` change each agent's sections in place. Hide one with `text = ''`: later
 * hosts keep the old text of a section that is left out. If `rewrite` throws, the prompt goes out unchanged.
 * An edit to a context would not last: the host reads those afresh before the request.
 *
 * An `early` rewrite is seen by every `late` one, whatever the order of the bundles.
 */
export function rewritePrompt(
  ctx: Context,
  when: 'early' | 'late',
  rewrite: (prompt: Prompt, agent: Agent, context: AssembleContext) => void,
): void {
  ctx.on(
    'system-prompt/assemble',
    async (_, context, next) => {
      const assembly = await next()
      const { agent } = context
      if (!agent || !hostHas(ctx, 'promptText')) return assembly
      const draft = {
        ...assembly,
        sections: assembly.sections.filter((section) => !isRetired(section)).map((section) => ({ ...section })),
        variables: { ...assembly.variables },
      }
      return (
        contain(ctx, () => {
          rewrite(draft, agent, context)
          return { ...draft, sections: [...draft.sections, ...assembly.sections.filter(isRetired)] }
        }) ?? assembly
      )
    },
    { prepend: when === 'late' },
  )
}

/** What the agent's next request would hold. `marks` are passed on to every provider and rewrite. */
export function assemblePrompt(ctx: Context, agent: Agent, marks: object = {}): Promise<PromptAssembly> {
  // Without `modelSelection`, later hosts name the model that the agent was created with.
  const context = { ...marks, agent, scope: agent, modelSelection: selectionOf(agent) }
  return ctx.systemPrompt.assemble(context)
}

/**
 * For a mask that takes waiting to decide on. Tools are listed before any hook can wait, so when `masked` resolves
 * to true the prompt is assembled again. It must not do so twice in a row.
 *
 * Where a hook cannot change the tools, `masked` is not asked: the request stays whole rather than half narrowed.
 */
export function reassembleWhen(ctx: Context, masked: (agent: Agent) => Promise<boolean>): void {
  ctx.on(
    'system-prompt/assemble',
    async (assembly, context, next) => {
      if (!('tools' in assembly) || !context.agent || !(await masked(context.agent))) return next()
      return ctx.systemPrompt.assemble(context)
    },
    { prepend: true },
  )
}

/** Keeps the runtime contexts that the host does not require out of the agent's requests, until the result is called. */
export function suppressContexts(agent: Agent): () => void {
  return agent.ctx.systemPrompt.suppressRuntimeContext()
}

/** The persona is a prefix near the start of the system text, and a suffix at its end. */
export function isPersonaSection(name: string): boolean {
  return /^deployment:persona-(prefix|suffix)$/.test(name)
}

export function setPersona(prompt: Prompt, text: string): void {
  for (const section of prompt.sections.filter(({ name }) => isPersonaSection(name))) {
    setText(prompt, section, section.name.endsWith('-suffix') ? '' : text)
  }
}
