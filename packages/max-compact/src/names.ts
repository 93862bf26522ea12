export const PLUGIN = 'max-compact'
/** The sender of the cache guard's notes. */
export const GUARD = 'max-compact-guard'
export const COMMAND = 'mc'
