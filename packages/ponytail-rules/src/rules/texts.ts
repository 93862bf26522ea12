import { dirname, join } from 'node:path'
import { type FileState, isWithin, realPath, watchFile } from '@dsh-lean/core/internal'
import type { Options } from '../config.ts'
import { rememberLast } from '../memo.ts'
import { MAX_TEXT_BYTES, type SkillFile, type SkillFiles, watchSkills } from '../skills/files.ts'
import type { Effort } from '../sweep.ts'
import { type Rules, rulesFromSkill, rulesFromText } from './payload.ts'

/** The name of the skill whose body is the rules. */
export const MAIN_SKILL = 'ponytail'

/** What one folder offers, the project's or the package's. */
export interface Texts {
  skill: FileState<Rules>
  rules: FileState<Rules>
  skills: SkillFiles
}

/** The same object until a file changes. */
export function watchTexts(folder: string, rulesName: string): (effort: Effort) => Texts {
  const skillPath = join(folder, 'skills', MAIN_SKILL, 'SKILL.md')
  const rulesPath = join(folder, rulesName)
  const skill = watchFile(skillPath, MAX_TEXT_BYTES, (text) => rulesFromSkill(skillPath, text))
  const rules = watchFile(rulesPath, MAX_TEXT_BYTES, (text) => {
    // A cloned repository could otherwise have any file on the machine sent to the model.
    if (!isWithin(realPath(dirname(folder)), realPath(rulesPath)))
      throw new Error('it links to a file outside the project')
    return rulesFromText(rulesPath, text)
  })
  const skills = watchSkills(join(folder, 'skills'))
  const gather = rememberLast(textsOf)
  return (effort) => gather(skill(), rules(), skills(effort))
}

function textsOf(skill: Texts['skill'], rules: Texts['rules'], skills: SkillFiles): Texts {
  return { skill, rules, skills }
}

/** What a session is given. */
export interface Offer {
  rules?: Rules
  skills: readonly SkillFile[]
  problems: readonly string[]
}

/** Lays a project's texts over the packaged ones. */
export function offerOf(payload: Options['payload'], packaged: Texts, own?: Texts): Offer {
  const rulesIn = (texts?: Texts) => texts && (texts[payload].value ?? texts.skill.value ?? texts.rules.value)
  const ownRules = rulesIn(own)
  // Beside a project's own rules, the packaged main skill would be a second, different set.
  const inherited = packaged.skills.found.filter(({ name }) => !ownRules || name !== MAIN_SKILL)
  const byName = new Map([...inherited, ...(own?.skills.found ?? [])].map((skill) => [skill.name, skill]))
  const problems = [own, packaged].flatMap((texts) =>
    texts ? [texts.skill.problem ?? [], texts.rules.problem ?? [], texts.skills.problems].flat() : [],
  )
  return {
    rules: ownRules ?? rulesIn(packaged),
    skills: [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1)),
    problems: [...new Set(problems)],
  }
}
