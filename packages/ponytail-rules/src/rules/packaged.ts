import { findPackageJSON } from 'node:module'
import { dirname } from 'node:path'
import { rememberLast } from '@dsh-lean/core/internal'
import { type Texts, watchTexts } from './texts.ts'

export const PACKAGED_RULES = 'AGENTS.md'

export function packagedRoot(): string {
  const manifest = findPackageJSON('@dietrichgebert/ponytail', import.meta.url)
  if (!manifest) throw new Error('@dietrichgebert/ponytail is not installed')
  return dirname(manifest)
}

/** Ponytail's own files, read on first use. */
export const packagedTexts: () => Texts = rememberLast(() => watchTexts(packagedRoot(), PACKAGED_RULES)('some'))
