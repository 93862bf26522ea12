import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { causeOf } from '@dsh-lean/core/internal'
import { loadSkill, MANIFEST, type Skill } from '../format/skill.ts'
import { stampOf } from '../paths.ts'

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

/** A reader that parses only what changed since it was last called. */
export function openShelf(path: string): () => Shelf {
  let readings = new Map<string, Reading>()
  let shelf: Shelf = { path, skills: [], broken: [] }

  return () => {
    const before = readings
    let names: string[] = []
    try {
      if (statSync(path, { throwIfNoEntry: false })) names = readdirSync(path).filter((name) => !name.startsWith('.'))
    } catch (error) {
      readings = new Map([[path, { folder: path, files: [], stamp: '' }]])
      return (shelf = { path, skills: [], broken: [{ folder: path, problem: causeOf(error) }] })
    }
    readings = new Map(
      names.sort().map((name) => {
        const known = before.get(name)
        return [name, known && known.stamp === stampOf(known.files) ? known : read(join(path, name))]
      }),
    )
    if (readings.size === before.size && names.every((name) => readings.get(name) === before.get(name))) return shelf

    const all = [...readings.values()]
    return (shelf = {
      path,
      skills: all.flatMap(({ skill }) => skill ?? []),
      broken: all.flatMap(({ folder, problem }) => (problem === undefined ? [] : { folder, problem })),
    })
  }
}

function read(folder: string): Reading {
  const files: string[] = []
  const stamps: string[] = []
  // Stamped before it is read, so that an edit in between is seen next time.
  function watch(path: string) {
    files.push(path)
    stamps.push(stampOf([path]))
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
