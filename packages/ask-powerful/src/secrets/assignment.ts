// Reads the value in `label = value`, in the syntax of any config file or language.
import { bareAt, quotedAt, type Setting } from './literals.ts'
import { anyOf, isAt, matchAt, maybe, sticky } from './patterns.ts'
import { behind, BEHIND_SCHEME, type Judged, judged, judgedBare, SCHEME, type Site, wary } from './site.ts'
import { isPasswordLike, isRandom } from './values.ts'

const NAME_CLOSER = maybe(/\\?["'`]\]?|\]/, /\*\*/, /&quot;|%22/, /\[\d{0,4}\]/, / \{ get;[\w; ]{0,20}\}/)
const TYPE = maybe(/(?:\??: ?|As )?[&*]?(?:'static )?[A-Za-z][\w.<>[\]|?]{0,30}(?: \| \w{1,12})? {1,20}(?==)/)
const SIGN = anyOf(
  /[!=]==?(?= )/,
  /=>|[:?+]=|\|\|=|\?\?=|<-(?= )/,
  // A shell's default, in `${PASSWORD:-…}`.
  /:-(?=[^}\n]{1,200}\})/,
  /=|:(?!:)(?:&quot;)?|%3[AD](?:%22)?/,
  /：|(?:是|为|為|改成|改为|设置?为)[:：]?/,
)
const SPACES = /[ \t]{0,40}/
const OPERATOR = sticky(NAME_CLOSER, SPACES, TYPE, SIGN, maybe(/\*\*(?= )/), SPACES)

/** A YAML block or anchor, a continued line, or a string that a formatter moved down. */
const DETOUR = sticky(
  anyOf(
    /[|>][+-]?\n[ \t]{1,60}/,
    /(?:&\w{1,40}|!!\w{1,10}) /,
    /\\?\n[ \t]{1,60}(?:- )?(?=["']|[^\s:=]{1,9000}(?:\n|$))/,
  ),
)

export function assigned(site: Site): Judged {
  const { text, label, before } = site
  const next = behind(site, OPERATOR)
  if (next === undefined) return undefined
  const operator = text.slice(site.end, next)
  // `kind ? "password" : "text"` and `case "password":` give the label nothing.
  if (operator.includes(':') && isAt(/(?<=(?:\? |\bcase )["']?)/y, before, before.length)) return undefined
  // In `user, password = …` the first value is not the label's.
  if (operator === ' = ' && /^\s*\w+, $/.test(before)) return undefined
  const start = isAt(DETOUR, text, next) ? DETOUR.lastIndex : next
  // In `"password=" + input + "…"` the quote closes a string.
  if (site.isInProse && !/["'`]/.test(operator) && matchAt(/["'`](?:[\s,;)\]}+]|\.\$|$)/y, text, start))
    return undefined

  const quoted = quotedAt(text, start)
  if (!quoted) {
    const hasScheme = isAt(SCHEME, text, start)
    return hasScheme
      ? judged(bareAt(text, SCHEME.lastIndex, 'word'), BEHIND_SCHEME)
      : assignedBare(site, operator, start)
  }
  const isKeyOfMap = matchAt(/["'] ?=>/y, text, quoted.end)
  const isComparison = /[!=]=/.test(operator) && label.kind !== 'password'
  return isKeyOfMap ? undefined : judged(quoted, isComparison ? wary(label) : label)
}

const LINE_OPENING = /^[\s+-]*(?:(?:#|export|ENV|ARG|set) ?)?(?:\w+[:/])*$/
const VARIABLE = /^[A-Z\d_]+$/

function assignedBare(site: Site, operator: string, start: number): Judged {
  const { text, label, name, before, dialect } = site
  const isTight = operator === '='
  const opensLine = LINE_OPENING.test(before)
  const setting = settingOf(site, start, isTight, opensLine)
  const cookieName = label.words.at(-1) === 'cookie' ? matchAt(/[\w.-]{1,60}=/y, text, start)?.[0] : undefined
  const bare = cookieName ? bareAt(text, start + cookieName.length, 'word') : bareAt(text, start, setting)
  if (!bare) return undefined
  const isAlone = opensLine && isAt(/[ \t]{0,40}(?:#|$)/my, text, bare.end)
  const isInAddress = setting === 'connection' || setting === 'query'

  if (dialect === 'code' && !site.isInProse && !isInAddress) {
    const isValue = isUnlikeCode(bare.value.slice(0, 200), isAlone && operator === ': ')
    return isValue ? judgedBare(site, bare, false) : { literal: bare, verdict: undefined }
  }
  const isInShell = isTight && (name.startsWith('-') || VARIABLE.test(name))
  const isInPairs = isTight && /^[a-z]{5,}$/.test(bare.value) && (dialect !== 'code' || /\w=\S+ $/.test(before))
  const isEntry = dialect === 'config' ? !/#.*\w /.test(before) : dialect === 'text' && isAlone
  const isChinese = label.words.length === 0
  return judgedBare(site, bare, isInAddress || isInShell || isInPairs || isEntry || isChinese || setting === 'default')
}

function settingOf(
  { text, before, dialect, name }: Site,
  start: number,
  isTight: boolean,
  opensLine: boolean,
): Setting {
  if (isTight && isAt(/(?<=[?&]|&amp;)/y, before, before.length)) return 'query'
  if (isAt(/(?<=&quot;|%22|%3[AD])/y, text, start)) return 'encoded'
  if (before.endsWith('${')) return 'default'
  if (isTight && (isAt(/(?<==[^;]*; ?)/y, before, before.length) || isAt(/[^\s;]{1,200};[\w ]{1,30}=/y, text, start)))
    return 'connection'
  if (!opensLine || dialect === 'code') return 'word'
  // A command may follow `PGPASSWORD=…`, while a value in config may have spaces.
  if (dialect === 'config' && !(isTight && VARIABLE.test(name))) return 'line'
  if (isTight && !VARIABLE.test(name)) return 'word'
  return isAt(/[!#-&(-~]{1,9000}$/my, text, start) ? 'line' : 'word'
}

/** Bare text in code is a name. What no name looks like stands in a string of several lines, such as inline YAML. */
function isUnlikeCode(value: string, isYamlLine: boolean): boolean {
  if (/^\w+[@#!][\w@#!$]*$/.test(value)) return /\d/.test(value)
  if (/^[\w+/=-]+$/.test(value) && /\d\D+\d/.test(value) && isRandom(value, 10)) return true
  return isYamlLine && isPasswordLike(value) && /\d\d$|\d[a-z]$/.test(value) && !/int|float/i.test(value)
}
