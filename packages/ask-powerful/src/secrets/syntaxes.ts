// The ways in which a value follows its label, other than by assignment.
import { isAbout } from './labels.ts'
import { bareAt, quotedAt } from './literals.ts'
import { anyOf, isAt, matchAt, maybe, sticky } from './patterns.ts'
import { behind, type Judged, judged, judgedBare, type Site, wary } from './site.ts'

const TAG_START = /(?:<(?:\w+:)?|(?:name|key)(?:=["']|>))$/
const TAG_END = sticky(
  anyOf(
    /["']?(?: [\w:]{1,20}="[^"<>\n]{0,60}"){0,3}>/,
    /<\/key>\s{0,40}<string>/,
    /<\/[\w-]{0,10}name>\s{0,40}<[\w-]{0,10}value>/,
  ),
  /\s{0,40}/,
  maybe(/<value>/, /<!\[CDATA\[/),
)
const TAG_TEXT = /[^<\n]{1,9000}/y

/** `<password>…</password>`, `<entry key="password">…</entry>` and property lists. */
export function inMarkup(site: Site): Judged {
  const start = behind(site, TAG_END)
  if (start === undefined || !TAG_START.test(site.before)) return undefined
  const run = matchAt(TAG_TEXT, site.text, start)?.[0] ?? ''
  const value = run.replace(/\]\]>$/, '').trimEnd()
  const literal = { value, start, end: start + value.length, isQuoted: true }
  const isClosed = matchAt(/\s{0,40}<\//y, site.text, start + run.length)
  return isClosed ? judged(literal, site.label) : { literal, verdict: undefined }
}

const NAME_FIELD = /(?:name|key|id)["']? {0,12}[=: ] {0,4}["']?[\w/:]*$/i
const BLOCK_START = /" \{|:(?=\n)/y
const VALUE_FIELD = sticky(
  anyOf(/["']?,?\s{1,60}/, /["'],/),
  /(?:(?:[tT]ype|[dD]escription|sensitive|NoEcho|id|class) {0,12}[=:] ?(?:"[^"\n]{0,120}"|[^\n"]{0,120}\n)\s{0,60}){0,3}/,
  /["']?(?:--)?(?:(?:Parameter)?[vV]alue|[dD]efault(?:Value)?)["']?/,
  anyOf(/ {0,12}[=:] {0,4}/, / /),
)

/** A name in one field and its value in the next, as in Kubernetes, Terraform and XML attributes. */
export function inNextField(site: Site): Judged {
  const { text, label, before } = site
  const opened = behind(site, BLOCK_START)
  if (!isAt(VALUE_FIELD, text, opened ?? site.end)) return undefined
  if (opened === undefined && !NAME_FIELD.test(before)) return undefined
  const start = VALUE_FIELD.lastIndex
  const quoted = quotedAt(text, start)
  return quoted ? judged(quoted, label) : judgedBare(site, bareAt(text, start, 'word'), true)
}

const CALL = /["']?\]?(?:\.(?:equals|equalsIgnoreCase|set))?\(\s{0,60}/y
const SETTER = /(?:^|\.)(?:set|with)[A-Z_]|^\.(?:password|secret|apiKey)$/

/** `setPassword("…")` and `password.equals("…")`. */
export function inOwnCall(site: Site): Judged {
  const start = behind(site, CALL)
  if (start === undefined) return undefined
  return judged(quotedAt(site.text, start), SETTER.test(site.name) ? site.label : wary(site.label))
}

const NEXT_ARGUMENT = /\\?["'], {0,4}(?:\n\s{0,60})?(?:default ?= ?)?/y
const TAKES_PAIR =
  /(?:put|set|define|env|environ\.get|property|option|add|append|conf|param(?!eters)|header|entry|\.of|with|fill)\w*\( ?["']$/i

/** `put("password", "…")`, `getenv("PASSWORD", "…")` and `["--password", "…"]`. */
export function asNextArgument(site: Site): Judged {
  const start = behind(site, NEXT_ARGUMENT)
  const literal = start === undefined ? undefined : quotedAt(site.text, start)
  if (!literal) return undefined
  const isPair = site.name.startsWith('--') || (TAKES_PAIR.test(site.before) && !isAbout(literal.value.slice(0, 60)))
  return judged(literal, isPair ? site.label : wary(site.label))
}

const SPACE = sticky(
  anyOf(/[ \t]{1,40}/, /["'] (?=["'])/),
  maybe(/(?:is|was|to|as|are|set to|is now|for \S{1,40} is|\|):? {1,20}/),
)
const DIRECTIVE = /^(?:\s*|\s*\w+ |.*\b(?:ENV|set|setx|setenv|define|-x|-gx|login \S+|machine \S+) +)$/
const SAID_OF_FLAGS = /^(?:is|to|and|or|flag|option|argument)$/

/** `--password …`, `requirepass …`, `PASSWORD '…'` and "the password is …". Chinese needs no space. */
export function afterSpace(site: Site): Judged {
  const { text, label, name, before, dialect, isInProse } = site
  const start = behind(site, SPACE) ?? (label.words.length === 0 ? site.end : undefined)
  if (start === undefined) return undefined
  const isFlag = name.startsWith('-') && /^--?[a-z]/i.test(name) && /(?:^|[\s"'])$/.test(before)
  const isSentence = text.slice(site.end, start).trim() !== ''

  const quoted = quotedAt(text, start)
  if (quoted) {
    // The quote closes the string that the label is in.
    if (/^[\s,;)\]}+.]/.test(quoted.value)) return undefined
    const isStatement = !isSentence && (!isInProse || /^[A-Z_]+$/.test(name) || DIRECTIVE.test(before))
    const isSure = isFlag || isStatement || (!isInProse && dialect !== 'code')
    return judged(quoted, isSure && text[quoted.start - 1] !== '`' ? label : wary(label))
  }
  const bare = dialect === 'code' && !isInProse ? undefined : bareAt(text, start, 'word')
  if (!bare) return undefined
  const isOption = isFlag && dialect !== 'code' && !SAID_OF_FLAGS.test(bare.value)
  if (isOption || (!isSentence && isAt(/;?$/my, text, bare.end) && isDirective(site)))
    return judgedBare(site, bare, true)
  if (label.kind === 'password' && /^\d{6,}$/.test(bare.value)) return judgedBare(site, bare, false)
  return /[^a-z]/.test(bare.value) ? judgedBare(site, bare, false, wary(label)) : undefined
}

/** Whether a line that ends in the label and one word is config, and not a sentence. */
function isDirective({ name, before, dialect }: Site): boolean {
  if (/[a-z]/.test(name) && /[A-Z]/.test(name)) return false
  const isPlaced = DIRECTIVE.test(before) || (/[a-z][_-]/.test(name) && /^[\w\s-]*$/.test(before))
  return isPlaced && (dialect === 'config' || /\blogin /.test(before) || /\w(?:pass|_)/i.test(name))
}

const FALLBACK = sticky(
  maybe(/["'][\])]/, / ?= ?[\w.$[\]()"']{1,80}/),
  /\s{0,40}/,
  anyOf(
    /\|\||\?\?|\?:|or /,
    /\.(?:unwrap_or|orElse|getOrElse)(?:_else)?\((?:\|_?\|)?/,
    /\| ?default[ (]/,
    /\{ (?=["'])/,
  ),
  /\s{0,40}/,
)
const MAKING_CALL = sticky(
  /(?:: \w{1,20})? ?:?= ?(?:new )?[\w.:]{1,60}\(/,
  /(?:[\w.]{1,40}, ?|["'][A-Z_]{1,60}["'], ?){0,2}/,
  maybe(/\w{1,20} ?= ?/),
)

/** A default that stands in when the environment has no value, or a literal in the call that makes the value. */
export function asFallback(site: Site): Judged {
  const { text, label } = site
  const fallback = behind(site, FALLBACK)
  if (fallback !== undefined) return judged(quotedAt(text, fallback), label)
  const argument = behind(site, MAKING_CALL)
  if (argument === undefined) return undefined
  return judged(quotedAt(text, argument), text.endsWith('default=', argument) ? label : wary(label))
}

/** What must follow a label for `inMarkup`, `inNextField`, `inOwnCall` or `asNextArgument` to find anything. */
export const RARE_SYNTAX: RegExp = sticky(anyOf(TAG_END, BLOCK_START, VALUE_FIELD, CALL, NEXT_ARGUMENT))
