import type { AssembleContext } from '@dsh-lean/core/internal'

/** Marks an assembly that this plugin leaves alone, to compare with. */
export const STOCK: object = { maxCompactStock: true }

export function isStock(context: AssembleContext): boolean {
  return 'maxCompactStock' in context
}
