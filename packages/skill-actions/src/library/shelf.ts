import { existsSync, readdirSync } from 'node:fs'
import { join, sep } from 'node:path'
import { causeOf, stampOf } from '@dsh-lean/core/internal'
import { loadSkill, MANIFEST, type Skill } from '../format/skill.ts'

/** What one `skills/` folder holds. The same object until something in it changes. */
export interface Shelf {
  path: string
  skills: Skill[]
  broken: { folder: string; problem: string }[]
}

interface Reading {
  folder: string
  files: string[]
  stamp: string
  skill?: Skill
  problem?: string
}

const MAX_SKILLS = 10_000

/** A reader that parses only what changed since it was last called. */
export function openShelf(path: string): () => Shelf {
  let readings: Reading[] = []
  let shelf: Shelf = { path, skills: [], broken: [] }

  function readAll(): Reading[] {
    const known = new Map(readings.map((reading) => [reading.folder, reading]))
    try {
      const names = existsSync(path) ? readdirSync(path).filter((name) => !name.startsWith('.')) : []
      if (names.length > MAX_SKILLS) throw new Error(`${names.length} skills is over the limit of ${MAX_SKILLS}`)
      return names.sort().map((name) => {
        const reading = known.get(path + sep + name)
        return reading && reading.stamp === reading.files.map(stampOf).join() ? reading : read(path + sep + name)
      })
    } catch (error) {
      return [{ folder: path, files: [], stamp: '', problem: `${path}: ${causeOf(error)}` }]
    }
  }

  return () => {
    const before = readings
    readings = readAll()
    if (readings.length === before.length && readings.every((reading, index) => reading === before[index])) return shelf
    shelf = {
      path,
      skills: readings.flatMap(({ skill }) => skill ?? []),
      broken: readings.flatMap(({ folder, problem }) => (problem === undefined ? [] : { folder, problem })),
    }
    return shelf
  }
}

function read(folder: string): Reading {
  const files: string[] = []
  const stamps: string[] = []
  // Stamped before it is read, so that an edit in between is seen next time.
  function watch(path: string) {
    files.push(path)
    stamps.push(stampOf(path) ?? '')
  }
  const reading = (found: Pick<Reading, 'skill' | 'problem'>) => ({ folder, files, stamp: stamps.join(), ...found })

  if (!existsSync(join(folder, MANIFEST))) {
    // A folder with only a SKILL.md belongs to ponytail-rules.
    watch(folder)
    const meant = ['manifest.yml', 'prompt.md'].some((name) => existsSync(join(folder, name)))
    return reading(meant ? { problem: `${folder}: there is no ${MANIFEST}` } : {})
  }
  try {
    return reading({ skill: loadSkill(folder, watch) })
  } catch (error) {
    return reading({ problem: causeOf(error) })
  }
}
