import type { HomeOptions } from '../home.ts'

/**
 * Ways in which later hosts differ from the one installed here. Each is a file in `forms/` that patches the real
 * host before it starts, in this order.
 */
export const FORMS = ['tool-set', 'tool-step', 'section-updates', 'no-root'] as const

export type Form = (typeof FORMS)[number]

/** Options that give the installed host these forms. `tool-set` and `tool-step` are two generations of one service. */
export function reshape(...forms: Form[]): Required<Pick<HomeOptions, 'preload'>> {
  const patches = FORMS.filter((form) => forms.includes(form))
  return { preload: patches.map((form) => new URL(`forms/${form}.ts`, import.meta.url)) }
}
