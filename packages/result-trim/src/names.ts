export const PLUGIN = 'result-trim'
export const COMMAND = 'trim'
/** The tool through which max-compact runs deferred ones, as `{ name, arguments }`. */
export const GATEWAY = 'mc_call'
