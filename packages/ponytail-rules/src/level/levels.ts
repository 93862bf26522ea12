import { didYouMean, UserError } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import { LEVELS } from '../names.ts'

export type Level = (typeof LEVELS)[number]

/** The level that `value` names, in any letter case and with any spaces around it. */
export function asLevel(value: unknown): Level | undefined {
  const word = typeof value === 'string' ? value.trim().toLowerCase() : undefined
  return LEVELS.find((level) => level === word)
}

/** Throws a message for the user unless `value` names a level. */
export function requireLevel(value: unknown): Level {
  const level = asLevel(value)
  if (level) return level
  // Only a short word is quoted back: `state` may be a link to any file, and replies are logged.
  const word = typeof value === 'string' ? /^\p{L}{1,12}$/u.exec(value.trim())?.[0] : undefined
  const complaint = word ? [messages.wordIsNoLevel(word), didYouMean(word, LEVELS)] : [messages.notALevel]
  throw new UserError(...complaint, messages.useOneOf(LEVELS.join(', ')))
}
