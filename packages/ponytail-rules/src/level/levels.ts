import { didYouMean, t, UserError } from '@dsh-lean/core/internal'

export const LEVELS = ['off', 'lite', 'full', 'ultra'] as const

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
  const choices = LEVELS.join(', ')
  throw new UserError(
    word ? t(`"${word}" is not a level.`, `“${word}”不是级别。`) : t('Not a level.', '不是有效的级别。'),
    word ? didYouMean(word, LEVELS) : '',
    t(` Use one of ${choices}.`, `可用级别：${choices}。`),
  )
}
