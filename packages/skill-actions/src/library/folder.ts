import { existsSync, readdirSync, statSync } from 'node:fs'
import { join, sep } from 'node:path'
import { causeOf, joinText, stampOf, type Text, textOfError } from '@dsh-lean/core/internal'
import { loadSkill, MANIFEST, PROMPT_FILE, type Skill, SKILL_FILE } from '../format/skill.ts'
import { messages } from '../locales/index.ts'

/** What one `skills/` folder holds. It stays the same object until something in it changes. */
export interface SkillsFolder {
  path: string
  skills: Skill[]
  broken: { path: string; problem: Text }[]
}

/** What was found at one path, and the files on which that depends. */
interface Reading {
  path: string
  files: string[]
  stamp: string
  skill?: Skill
  problem?: Text
  /** The entries of a folder that only groups skills. */
  children?: string[]
}

const MAX_ENTRIES = 10_000
/** Deep enough for a clone of a collection, such as `owner/repository/skills/pdf`. */
const MAX_DEPTH = 4

/** A reader that parses only what changed since it was last called. */
export function watchSkillsFolder(root: string): () => SkillsFolder {
  let readings: Reading[] = []
  let folder: SkillsFolder = { path: root, skills: [], broken: [] }

  function readAll(): Reading[] {
    const known = new Map(readings.map((reading) => [reading.path, reading]))
    const all: Reading[] = []
    function visit(path: string, depth: number): void {
      const last = known.get(path)
      const reading = last && last.stamp === last.files.map(stampOf).join() ? last : read(path, depth === 0)
      all.push(reading)
      for (const child of depth < MAX_DEPTH ? (reading.children ?? []) : []) {
        if (all.length <= MAX_ENTRIES) visit(child, depth + 1)
      }
    }
    visit(root, 0)
    if (all.length <= MAX_ENTRIES) return all
    return [{ path: root, files: [], stamp: 'full', problem: messages.tooManySkills(root, MAX_ENTRIES) }]
  }

  return () => {
    const before = readings
    readings = readAll()
    if (readings.length === before.length && readings.every((reading, index) => reading === before[index]))
      return folder
    folder = {
      path: root,
      skills: readings.flatMap(({ skill }) => skill ?? []),
      broken: readings.flatMap(({ path, problem }) => (problem === undefined ? [] : { path, problem })),
    }
    return folder
  }
}

function read(path: string, isRoot: boolean): Reading {
  const files: string[] = []
  const stamps: string[] = []
  // A file is stamped before it is read, so that an edit in between is seen next time.
  function watch(file: string) {
    files.push(file)
    stamps.push(stampOf(file) ?? '')
  }
  const reading = (found: Partial<Reading>) => ({ path, files, stamp: stamps.join(), ...found })

  if (!isRoot && [MANIFEST, SKILL_FILE].some((name) => existsSync(join(path, name)))) {
    try {
      return reading({ skill: loadSkill(path, watch) })
    } catch (error) {
      return reading({ problem: textOfError(error) })
    }
  }
  watch(path)
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return reading({})
    const entries = readdirSync(path, { withFileTypes: true })
    const misnamed = !isRoot && entries.find(({ name }) => MISNAMED.includes(name.toLowerCase()))
    if (misnamed) return reading({ problem: messages.notASkill(path, misnamed.name) })
    const inner = entries.filter((entry) => !entry.isFile() && !/^\.|^node_modules$/.test(entry.name))
    return reading({ children: inner.map(({ name }) => path + sep + name).sort() })
  } catch (error) {
    return reading({ problem: joinText([path, causeOf(error)], ': ') })
  }
}

/** A folder with one of these was meant to be a skill. */
const MISNAMED = [MANIFEST, 'manifest.yml', 'skill.md', PROMPT_FILE]
