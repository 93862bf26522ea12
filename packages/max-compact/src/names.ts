export const PLUGIN = 'max-compact'
export const COMMAND = 'mc'
