import { findPackageJSON } from 'node:module'
import { dirname, join } from 'node:path'

/** A file or folder that ships with this package. */
export function ownFile(path: string): string {
  return join(dirname(findPackageJSON('.', import.meta.url) ?? ''), path)
}
