import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { parseSkill, type Skill } from '@dsh-lean/core'
import { type FileState, watchFile, watchPath } from '@dsh-lean/core/internal'
import { rememberLast } from '../memo.ts'
import { type Effort, sweep } from '../sweep.ts'

export const MAX_TEXT_BYTES: number = 256 * 1024
const MAX_SKILLS = 2000

/** A skill without its body, which is read on use. */
export interface SkillFile extends Omit<Skill, 'content'> {
  path: string
}

export interface SkillFiles {
  found: SkillFile[]
  problems: string[]
  /** Whether the folder holds skills of the skill-actions plugin. */
  hasManifests: boolean
}

interface Entry extends FileState<SkillFile> {
  isManifest?: boolean
}

/** Reads `<folder>/<name>/SKILL.md`. Returns the same object until a file changes. */
export function watchSkills(folder: string): (effort: Effort) => SkillFiles {
  const listing = watchPath(folder, () => {
    const entries = readdirSync(folder, { withFileTypes: true })
    const names = entries.filter((entry) => !entry.isFile() && !entry.name.startsWith('.')).map(({ name }) => name)
    if (names.length > MAX_SKILLS) throw new Error(`${names.length} skills is over the limit of ${MAX_SKILLS}`)
    return sweep(names.sort().map((name) => watchEntry(join(folder, name))))
  })
  const collected = rememberLast(collect)
  return (effort) => {
    const { value: entries, problem } = listing()
    return collected(entries?.(effort), problem)
  }
}

function watchEntry(folder: string): () => Entry {
  const [path, manifest] = [join(folder, 'SKILL.md'), join(folder, 'manifest.yaml')]
  const file = watchFile(path, MAX_TEXT_BYTES, (text) => {
    const { content: _, ...skill } = parseSkill(text)
    return { ...skill, path }
  })
  const entry = rememberLast((state: FileState<SkillFile>, isManifest: boolean) =>
    (state.value ?? state.problem ?? isManifest) ? { ...state, isManifest } : { problem: `${folder}: no SKILL.md` },
  )
  return () => entry(file(), existsSync(manifest))
}

function collect(entries: readonly Entry[] = [], folderProblem?: string): SkillFiles {
  const byName = new Map<string, SkillFile>()
  const problems = folderProblem ? [folderProblem] : []
  for (const { value: skill, problem } of entries) {
    if (problem) problems.push(problem)
    if (!skill) continue
    const first = byName.get(skill.name)
    if (first) problems.push(`${skill.path}: the name "${skill.name}" is taken by ${first.path}`)
    else byName.set(skill.name, skill)
  }
  return { found: [...byName.values()], problems, hasManifests: entries.some(({ isManifest }) => isManifest) }
}
