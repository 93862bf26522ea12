import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { parseSkill, type Skill } from '@dsh-lean/core'
import { type FileState, rememberLast, type Text, UserError, watchFile, watchPath } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import { type Scan, pollInRotation } from '../poll.ts'

export const MAX_TEXT_BYTES: number = 256 * 1024
const MAX_SKILLS = 2000

/** Marks a skill that runs scripts. Such a skill need not have a SKILL.md. */
export const MANIFEST = 'manifest.yaml'

/** A skill without its body, which is read on use. */
export interface SkillFile extends Omit<Skill, 'content'> {
  path: string
}

export interface SkillFiles {
  found: SkillFile[]
  problems: Text[]
}

type Entry = FileState<SkillFile>

/** Reads `<folder>/<name>/SKILL.md`. Returns the same object until a file changes. */
export function watchSkills(folder: string): (scan: Scan) => SkillFiles {
  const listing = watchPath(folder, () => {
    const entries = readdirSync(folder, { withFileTypes: true })
    const names = entries.filter((entry) => !entry.isFile() && !entry.name.startsWith('.')).map(({ name }) => name)
    if (names.length > MAX_SKILLS) throw new UserError(messages.tooManySkills(names.length, MAX_SKILLS))
    return pollInRotation(names.sort().map((name) => watchEntry(join(folder, name))))
  })
  const collected = rememberLast(collect)
  return (scan) => {
    const { value: entries, problemText } = listing()
    return collected(entries?.(scan), problemText)
  }
}

function watchEntry(folder: string): () => Entry {
  const path = join(folder, 'SKILL.md')
  const file = watchFile(path, MAX_TEXT_BYTES, (text) => {
    const { content: _, ...skill } = parseSkill(text)
    return { ...skill, path }
  })
  // A group of skills, or a skill with a manifest, lacks nothing. This plugin just does not list it.
  const withoutFile = watchPath(folder, (): Entry => {
    const entries = readdirSync(folder, { withFileTypes: true })
    const isOtherKind = entries.some((entry) => entry.name === MANIFEST || !entry.isFile())
    return isOtherKind ? {} : { problemText: messages.noSkillFile(folder) }
  })
  return () => {
    const entry = file()
    return (entry.value ?? entry.problem) ? entry : (withoutFile().value ?? entry)
  }
}

function collect(entries: readonly Entry[] = [], folderProblem?: Text): SkillFiles {
  const byName = new Map<string, SkillFile>()
  const problems = folderProblem ? [folderProblem] : []
  for (const { value: skill, problemText } of entries) {
    if (problemText) problems.push(problemText)
    if (!skill) continue
    const first = byName.get(skill.name)
    if (first) problems.push(messages.nameTaken(skill.path, skill.name, first.path))
    else byName.set(skill.name, skill)
  }
  return { found: [...byName.values()], problems }
}
