import { covers, rewritePrompt, type Scope, setPersona } from '@dsh-lean/core/internal'
import type { Lazy } from './lazy/mount.ts'
import type { Parts } from './parts.ts'
import { personaFor } from './prompt/persona.ts'
import { applyRules } from './sections/rules.ts'
import { isStock } from './stock.ts'

/** Every change to the system text, in the order in which they build on each other. */
export function mountRewrite(parts: Parts, lazy: Lazy): void {
  const { ctx, settings, layer } = parts
  rewritePrompt(ctx, 'late', (prompt, agent, context) => {
    const active = settings.active()
    if (!active || isStock(context)) return
    const applies = (scope: Scope) => covers(ctx, scope, agent)

    applyRules(prompt, active.sections, applies)
    lazy.rewrite(prompt, agent)
    const persona = personaFor(parts, agent)
    if (persona !== undefined) setPersona(prompt, persona)
    if (applies(active.prompt.scope) && !ctx.get('leanAnchor')?.isOpening(agent)) {
      layer.rewrite(prompt, agent, active.prompt)
    }
  })
}
