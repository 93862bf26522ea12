import { createRequire } from 'node:module'
import type * as Yaml from 'yaml'

/** Loaded on first use, to keep it out of the host's boot, and without waiting, since a step cannot. */
export const loadYaml = (): typeof Yaml => createRequire(import.meta.url)('yaml') as typeof Yaml
