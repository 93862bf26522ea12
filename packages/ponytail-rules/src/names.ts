export const PLUGIN = 'ponytail-rules'

export const LEVELS = ['off', 'lite', 'full', 'ultra'] as const

/** The sender of the note that records a stop phrase. */
export const STOP_NOTE = 'ponytail-stop'

/** That note's topic: what was switched off. `unsaved` is the session alone, because `state` could not be written. */
export type StopTopic = 'project' | 'session' | 'unsaved'
