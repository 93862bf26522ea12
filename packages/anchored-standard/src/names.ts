export const PLUGIN = 'anchored-standard'
export const COMMAND = 'anchor'
