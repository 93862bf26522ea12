import { parseFrontmatter, parseSkill } from '@dsh-lean/core'
import { UserError } from '@dsh-lean/core/internal'
import type { Level } from '../level/levels.ts'
import { messages } from '../locales/index.ts'
import { LEVELS } from '../names.ts'

/** Rules as the model reads them at each level. */
export interface Rules {
  path: string
  payloads: Record<Level, string>
}

export const HEADING = 'PONYTAIL MODE ACTIVE'

const LEVEL = `(${LEVELS.join('|')})`
const TABLE_ROW = new RegExp(String.raw`^\|\s*\*\*\s*${LEVEL}\s*\*\*\s*\|`, 'i')
/** The quote tells a worked example from a rule that happens to start with a level's name. */
const QUOTED_EXAMPLE = new RegExp(String.raw`^-\s*${LEVEL}\s*:\s*"`, 'i')

export function payloadOf(body: string, level: Level): string {
  const lines = body.split('\n').filter((line) => {
    const only = (TABLE_ROW.exec(line) ?? QUOTED_EXAMPLE.exec(line))?.[1]
    return only === undefined || only.toLowerCase() === level
  })
  return `${HEADING} — level: ${level}\n\n${lines.join('\n')}`
}

/** Throws unless there is text to send. */
export function rulesFromText(path: string, body: string): Rules {
  if (body.trim() === '') throw new UserError(messages.noRules)
  const [lite, full, ultra] = [payloadOf(body, 'lite'), payloadOf(body, 'full'), payloadOf(body, 'ultra')]
  return { path, payloads: { off: '', lite, full, ultra } }
}

/** Throws unless `text` is a valid SKILL.md. */
export function rulesFromSkill(path: string, text: string): Rules {
  parseSkill(text)
  return rulesFromText(path, parseFrontmatter(text).body.trimStart())
}
