import { type Frontmatter, FrontmatterError, parseFrontmatter } from './frontmatter.ts'
import { messages } from './locales/index.ts'
import type { Text } from './report.ts'

/** A SKILL.md in the shape that the host's skill registry takes. */
export interface Skill {
  name: string
  description: string
  whenToUse?: string
  invocation: { modelInvocable: boolean; userInvocable: boolean }
  metadata?: Record<string, unknown>
  /** The instructions, trimmed. */
  content: string
}

/** Whether the host takes `name` for a skill. Listing any other name fails every turn. */
export function isSkillName(name: string): boolean {
  return name.split('-').every((word) => /^[a-z0-9]+$/.test(word))
}

const MISSPELLED_KEYS = {
  disableModelInvocation: 'disable-model-invocation',
  modelInvocable: 'disable-model-invocation',
  userInvocable: 'user-invocable',
}

/** Accepts the files that the host's filesystem provider accepts. For any other, throws a `FrontmatterError`. */
export function parseSkill(text: string): Skill {
  const frontmatter = parseFrontmatter(text)
  const name = requiredText(frontmatter, 'name')
  if (!isSkillName(name)) throw fault(frontmatter, 'name', messages.notKebabCase(name))
  for (const [wrong, right] of Object.entries(MISSPELLED_KEYS)) {
    if (wrong in frontmatter.data) throw fault(frontmatter, wrong, messages.notSkillKey(right))
  }
  const { whenToUse, metadata } = frontmatter.data
  return {
    name,
    description: requiredText(frontmatter, 'description'),
    ...(isText(whenToUse) && { whenToUse }),
    invocation: {
      modelInvocable: !(flag(frontmatter, 'disable-model-invocation') ?? false),
      userInvocable: flag(frontmatter, 'user-invocable') ?? true,
    },
    ...(isMapping(metadata) && { metadata }),
    content: frontmatter.body.trim(),
  }
}

function requiredText(frontmatter: Frontmatter, key: string): string {
  const value = frontmatter.data[key]
  if (!isText(value)) throw fault(frontmatter, key, value === undefined ? messages.keyMissing : messages.keyNotText)
  return value
}

function flag(frontmatter: Frontmatter, key: string): boolean | undefined {
  const value = frontmatter.data[key]
  if (value === undefined) return undefined
  const spelling = typeof value === 'object' ? '' : `${value as string | number | boolean}`.toLowerCase()
  if (['true', 'yes', 'on', '1'].includes(spelling)) return true
  if (['false', 'no', 'off', '0'].includes(spelling)) return false
  throw fault(frontmatter, key, messages.keyNotFlag)
}

function fault(frontmatter: Frontmatter, key: string, cause: Text): FrontmatterError {
  return new FrontmatterError(frontmatter.lineOf(key), messages.keyFault(key, cause))
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && value !== ''
}

function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
