import { anyOf, type Cue, quote } from './cue.ts'

const TRACE = new RegExp(
  anyOf`
    Traceback \(most recent call last\)
    ^[ \t]*at [^\n]{1,200}:\d+(?::\d+)?\)?$
    ^[ \t]*File "[^"\n]{1,200}", line \d+
    \b[A-Z][A-Za-z]{1,40}(?:Error|Exception): \S
    ^[ \t]*(?:Uncaught |Unhandled )?(?:Error|ERROR|error|fatal|FATAL|panic)(?:\[\w+\])?: \S
    :\d+:(?:\d+:)? (?:fatal )?error\b | \berror (?:TS|CS|C|LNK)\d{4}
    npm (?:ERR!|error) | Exception in thread | panicked at | Segmentation fault | undefined reference to
    ^(?:--- )?FAIL(?:ED)?:? \S
  `,
  'm',
)

/** The first line of a stack trace, or of a compiler's or test runner's complaint. */
export function traceCue(text: string): Cue | undefined {
  const found = TRACE.exec(text)
  if (!found) return undefined
  const [line = ''] = text.slice(text.lastIndexOf('\n', found.index) + 1).split('\n', 1)
  return { mode: 'spec', kind: 'trace', quote: quote(line) }
}

const LIST_ITEM = /^[ \t]*(?:\d+[.)、]|[-*] ).*/gm
const STEP =
  /^[ \t]*(?:\d+[.)、]|[-*]) ?(?:(?:open|click|press|go to|navigate|launch|run|hover|observe|notice) |打开|点击|进入)/im

const NUMBERED_RUN = /(?:^[ \t]*\d+[.)、].*\n)+(?=(.+))/gm

/**
 * In a list that walks through a program, as the way to a fault does, "create a file" is not a request. Such a list
 * has steps like "click", or it is numbered and ends in a fault.
 */
export function withoutSteps(text: string, isFault: (line: string) => boolean): string {
  const withFaultsOnly = `${text}\n`.replace(NUMBERED_RUN, (steps, last: string) => (isFault(last) ? '' : steps))
  return STEP.test(withFaultsOnly) ? withFaultsOnly.replace(LIST_ITEM, '') : withFaultsOnly
}

const BUG_LABEL = anyOf`
  bug(?: report| description| summary)? | regression | crash | defect | (?:issue )?type:? bug
  (?:describe|description of) the bug | what happened | what went wrong
  (?:steps? |how |code |link )?to reproduce(?: the \w+| it| this)? | (?:minimal )?repro(?:duction|duce)?(?: steps| code| link)?
  (?:the )?(?:actual|observed) (?:behaviou?r|results?|output) | actual | what did you see instead
  (?:error|crash) (?:message|log|output)s? | stack ?trace
  缺陷 | (?:bug|错误|故障) ?(?:描述|报告|反馈|信息|日志) | (?:复现|重现)(?:步骤|方法|方式|链接) | 如何复现 | 实际(?:结果|行为|表现|情况) | 报错(?:信息|日志)
`

const FEATURE_LABEL = anyOf`
  (?:new )?feat(?:ure)?(?:[ -](?:request|proposal|description|suggestion|idea))? | fr | rfc | enhancement(?: request)?
  proposal | suggestion | idea | request | (?:issue )?type:? feature(?: request)?
  is your feature request related to[^?]* | (?:describe )?the solution you(?:'d| would) like | describe (?:the|your) (?:feature|enhancement)[^?:]*
  (?:describe )?alternatives(?: you've)? considered | proposed (?:solution|api|feature|change|design)
  motivation | use[ -]cases? | user story | acceptance criteria | what problem does this (?:feature )?solve
  新?功能(?:请求|建议|需求|描述) | 新?功能(?=[\]】]) | 新特性 | 需求(?:描述|背景)? | 建议 | (?:使用|应用)场景 | (?:期望|建议)的?(?:解决)?方案 | (?:替代|备选)方案
`

/** A heading of an issue form, or a tag before a title. Either stands alone or ends in a mark. */
const LABEL = new RegExp(`^[\\[【]?(?:(${BUG_LABEL})|${FEATURE_LABEL})(?:\\([^)]*\\))? ?(?:[\\]】:?]+ ?|$)`, 'i')

export function formCue(line: string): { cue?: Cue; rest: string } {
  const found = LABEL.exec(line)
  if (!found) return { rest: line }
  const cue: Cue = { mode: found[1] ? 'spec' : 'react', kind: 'form', quote: quote(found[0]) }
  return { cue, rest: line.slice(found[0].length) }
}
