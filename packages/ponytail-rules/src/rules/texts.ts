import { dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import {
  type FileState,
  inLocale,
  isWithin,
  realPath,
  rememberLast,
  type Text,
  UserError,
  watchFile,
} from '@dsh-lean/core/internal'
import type { Options } from '../config.ts'
import { messages } from '../locales/index.ts'
import type { Scan } from '../poll.ts'
import { MAX_TEXT_BYTES, type SkillFile, type SkillFiles, watchSkills } from '../skills/files.ts'
import { type Rules, rulesFromSkill, rulesFromText } from './payload.ts'

/** The name of the skill whose body is the rules. */
export const MAIN_SKILL = 'ponytail'

/** The rules and skills in one folder, the project's or the package's. */
export interface Texts {
  skill: FileState<Rules>
  rules: FileState<Rules>
  skills: SkillFiles
}

/** The same object until a file changes. */
export function watchTexts(folder: string, rulesName: string): (scan: Scan) => Texts {
  const skillPath = join(folder, 'skills', MAIN_SKILL, 'SKILL.md')
  const rulesPath = join(folder, rulesName)
  const skill = watchFile(skillPath, MAX_TEXT_BYTES, (text) => rulesFromSkill(skillPath, text))
  const rules = watchFile(rulesPath, MAX_TEXT_BYTES, (text) => {
    // A cloned repository could otherwise have any file on the machine sent to the model.
    if (!isWithin(realPath(dirname(folder)), realPath(rulesPath))) throw new UserError(messages.linksOutside)
    return rulesFromText(rulesPath, text)
  })
  const skills = watchSkills(join(folder, 'skills'))
  const gather = rememberLast(textsOf)
  return (scan) => gather(skill(), rules(), skills(scan))
}

function textsOf(skill: Texts['skill'], rules: Texts['rules'], skills: SkillFiles): Texts {
  return { skill, rules, skills }
}

/** The rules and skills that a session gets, and the files that were skipped. */
export interface Content {
  rules?: Rules
  skills: readonly SkillFile[]
  problems: readonly Text[]
}

/** Lays a project's texts over the packaged ones. */
export function mergeTexts(payload: Options['payload'], packaged: Texts, own?: Texts): Content {
  const rulesIn = (texts?: Texts) => {
    const files = [texts?.skill.value, texts?.rules.value].filter((rules) => rules !== undefined)
    return payload === 'skill' ? files : files.reverse()
  }
  // `init --vendor` copies in both files. The one that the user then edits is the one they mean.
  const isEdited = (rules?: Rules) =>
    rules !== undefined && rulesIn(packaged).every(({ payloads }) => !isDeepStrictEqual(payloads, rules.payloads))
  const [edited, alsoEdited] = rulesIn(own).filter(isEdited)

  // Beside edited rules, Ponytail's own main skill would be a second, different set.
  const hidden = edited ? [packaged, own].map((texts) => texts?.skill.value).filter((rules) => !isEdited(rules)) : []
  const skills = [...packaged.skills.found, ...(own?.skills.found ?? [])].filter(({ path }) =>
    hidden.every((rules) => rules?.path !== path),
  )
  const problems = [own, packaged].flatMap((texts) =>
    texts ? [texts.skill.problemText ?? [], texts.rules.problemText ?? [], texts.skills.problems].flat() : [],
  )
  if (edited && alsoEdited) problems.push(messages.otherRulesWin(alsoEdited.path, edited.path))
  return {
    rules: edited ?? rulesIn(own)[0] ?? rulesIn(packaged)[0],
    skills: [...new Map(skills.map((skill) => [skill.name, skill])).values()].sort((a, b) =>
      a.name < b.name ? -1 : 1,
    ),
    // A faulty main skill is met twice: as the rules and as a skill.
    problems: [...new Map(problems.map((problem) => [inLocale(problem, 'en'), problem])).values()],
  }
}
