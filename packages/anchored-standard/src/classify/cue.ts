import type { Mode } from '../modes.ts'

/** One thing in a message that speaks for a mode. */
export interface Cue {
  mode: Mode
  kind: 'request' | 'change' | 'wish' | 'symptom' | 'hint' | 'question' | 'trace' | 'form'
  quote: string
}

/** What one clause says. An `aside` is no cue, but the faults that follow it are its topic and not a complaint. */
export type Reading = Omit<Cue, 'quote'> | 'aside' | undefined

export const REPAIR: Reading = { mode: 'spec', kind: 'request' }
export const CHANGE: Reading = { mode: 'spec', kind: 'change' }
export const SYMPTOM: Reading = { mode: 'spec', kind: 'symptom' }
export const BUILD: Reading = { mode: 'react', kind: 'request' }
export const WISH: Reading = { mode: 'react', kind: 'wish' }
export const ODDITY: Reading = { mode: 'spec', kind: 'hint' }
export const LACK: Reading = { mode: 'react', kind: 'hint' }
export const QUESTION: Reading = { mode: 'weak', kind: 'question' }

const MAX_QUOTE = 60

export function quote(text: string): string {
  const line = text.trim().replace(/\s+/g, ' ')
  return line.length > MAX_QUOTE ? `${line.slice(0, MAX_QUOTE).toWellFormed()}…` : line
}

/** A group of alternatives, written as patterns with ` | ` or a line break between them. Spaces inside one count. */
export function anyOf(list: TemplateStringsArray, ...parts: string[]): string {
  const alternatives = String.raw(list, ...parts)
    .trim()
    .split(/ \| |\n */)
  return `(?:${alternatives.join('|')})`
}
