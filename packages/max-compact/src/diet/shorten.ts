import type { ToolSchema } from '@dsh-lean/core/internal'
import { mapSchemas } from '../json-schema.ts'
import { sentencesOf } from '../sentences.ts'

/** A sentence about consent, escalation or what the user must have asked for is policy, and is never cut. */
const POLICY =
  /approv|permission|escalat|consent|authori[sz]|\bdenied|justif|confirm|elevat|privileg|sudo|(with|unless|until|only (if|when)) (the|a) (user|human)|explicitly (ask|request)|(?<!questions? to )\bask(s|ing)? (the )?(user|human)|irreversib|destructive|审批|批准|授权|许可|同意|提权|确认|询问/i
/** Rules come in too many wordings to list, so past the lead a sentence that may be one stays too. */
const MAYBE_POLICY = /\b(user|human|operator)s?\b|\bask\b|\bwide[nr]|\b(full|more|root) access|用户|权限|允许/i
/** A wrong belief about state makes no call fail, so the full text would never come to mend it. */
const STATE = /\bpersist|\bfresh\b|\breplaces\b|\bby default\b|\bnot see\b/i

/** Units, bounds and formats, which no name tells. */
const MEASURE =
  /\d|`|second|minute|byte|pixel|percent|absolute|relative|format|syntax|separated|\bnot\b|\bonly\b|秒|格式/i

/** Never inside brackets. */
const CLAUSE_END = / \(e\.g|(?:; |；|, (?:such as|e\.g|for example|resolved))(?![^()]*\))/

const FILLER = new Set(
  'a an the this that of to for in on with and or its is be optional specific exact short full whether'.split(' '),
)

/** Words are compared by their first letters, which is enough to match "replace" with "replacing". */
function rootsOf(text: string): string[] {
  const words =
    text
      .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  return words.filter((word) => !FILLER.has(word)).map((word) => word.slice(0, 4))
}

const shortened = new WeakMap<ToolSchema, ToolSchema>()

/** The tool with less prose and the same parameters. The tool itself if there is nothing to cut. */
export function shorten(tool: ToolSchema): ToolSchema {
  const known = shortened.get(tool)
  if (known) return known
  const [lead = '', ...rest] = sentences(tool.description)
  const context = rootsOf(`${tool.name} ${lead}`)
  const short = {
    name: tool.name,
    description: [lead, ...rest.filter((sentence) => isRule(sentence) || STATE.test(sentence))].join(' '),
    parameters: mapSchemas(tool.parameters, ({ description, ...schema }, key = '') => {
      const kept = typeof description === 'string' ? shortenParameter(description, [...context, ...rootsOf(key)]) : ''
      return kept ? { ...schema, description: kept } : schema
    }),
  }
  const result = JSON.stringify(short).length < JSON.stringify(tool).length ? short : tool
  shortened.set(tool, result)
  return result
}

const isRule = (sentence: string) => POLICY.test(sentence) || MAYBE_POLICY.test(sentence)

const LIST = /(?<=[:：])((?:[ \t\r]*\n\s*(?:[-*•]|\d+[.)])[ \t].*)+)/

/** A list is one with the sentence that leads into it. */
function sentences(text: string): string[] {
  const all: string[] = []
  for (const [place, part] of text.split(LIST).entries()) {
    all.push(...(place % 2 === 0 ? sentencesOf(part) : [`${all.pop()}${part}`]))
  }
  return all.map((sentence) => sentence.replace(/\s+/g, ' ').trim()).filter(Boolean)
}

/** A parameter keeps its rules. Unless one is surely policy, it keeps its first clause too. */
function shortenParameter(description: string, said: string[]): string {
  const [lead = '', ...rest] = sentences(description)
  const rules = rest.filter(isRule)
  if (POLICY.test(lead)) return [lead, ...rules].join(' ')
  if (rules.some((rule) => POLICY.test(rule))) return rules.join(' ')
  return [firstClause(lead, said), rules.join(' ')].filter(Boolean).join('. ')
}

/** Empty if it mostly repeats words already `said`. */
function firstClause(sentence: string, said: string[]): string {
  const clause = sentence.split(CLAUSE_END)[0]?.replace(/[.。]$/, '') ?? ''
  const roots = rootsOf(clause)
  const news = roots.filter((root) => !said.includes(root))
  return news.length > roots.length / 2 || (news.length > 0 && MEASURE.test(clause)) ? clause : ''
}
