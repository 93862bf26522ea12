// Finds secrets that stand near a label in a syntax that no rule knows. The value's own look must then speak for it.
import type { Finding } from './finding.ts'
import { isAbout, type Label } from './labels.ts'
import { capturesOf, matchAt } from './patterns.ts'
import { isPasswordLike, isRandom } from './values.ts'

/** A label in the text. */
export interface Cue {
  label: Label
  start: number
  end: number
}

const CANDIDATE = /(?<![\\\w!#$%&*+./@^~-])(?=[^\s"'`]{0,60}\d)[\w!#$%&*+./@^~-]{6,400}={0,2}(?![\w(=])/dg
const LINE_REST = /.{0,140}/y
/** A line that opens a block or goes on below, as `passwords:` and `TOKEN = (` do. */
const OPEN_END = /^["']?(?::| ?[=:]? ?[[{(]| ?= ?\(.*|["'] ?\/?)$/
const INDENT = /(?<=^([ \t]{0,60})(?![ \t]).{0,100})/my
const OWN_NAME = /([A-Za-z][\w.-]{0,40})["']?(?: ?=>?|:) {0,4}["']?$/

/** How far a label's meaning reaches: to the end of its line, or of the block that it opens. */
function reachOf(text: string, { end }: Cue, limit: number): { line: number; block: number } {
  const rest = matchAt(LINE_REST, text, end)?.[0] ?? ''
  const line = end + rest.length
  const indent = OPEN_END.test(rest) ? matchAt(INDENT, text, end)?.[1]?.length : undefined
  let block = line
  const nextLine = /\n([ \t]*)(- )?.*/y
  while (indent !== undefined && block < Math.min(limit, line + 2000)) {
    const [row = '', spaces = '', dash] = matchAt(nextLine, text, block) ?? []
    if (row === '' || spaces.length + (dash ? 1 : 0) <= indent) break
    block += row.length
  }
  return { line, block }
}

/** `cues` are in order. In code only a string can be a secret. */
export function findNearby(text: string, cues: readonly Cue[], isCode: boolean): Finding[] {
  const findings: Finding[] = []
  for (const [index, cue] of cues.entries()) {
    const limit = cues[index + 1]?.start ?? text.length
    if (limit - cue.end < 8) continue
    const reach = reachOf(text, cue, limit)
    const zone = text.slice(cue.end, Math.min(reach.block, limit))
    if (!/\d/.test(zone)) continue
    for (const { value: run, start } of capturesOf(zone, CANDIDATE)) {
      const value = run.replace(/\.$/, '')
      const [lead, next] = [zone.slice(Math.max(0, start - 50), start), zone.charAt(start + run.length)]
      const isInBlock = cue.end + start > reach.line
      const isQuoted = /["'`]/.test(next) && /["'`:]$/.test(lead)
      if ((isCode && !isQuoted) || next === ':' || hasOwnName(lead, isInBlock)) continue
      if (looksSecret(value, cue.label.kind === 'password', isQuoted, isInBlock)) {
        findings.push({ kind: cue.label.kind, start: cue.end + start, end: cue.end + start + value.length })
      }
    }
  }
  return findings
}

/** Whether the value behind `lead` is given to another name. In a block of secrets, names such as `ada:` are usual. */
function hasOwnName(lead: string, isInBlock: boolean): boolean {
  const name = OWN_NAME.exec(lead)?.[1]
  if (name === undefined || /(?:value|default)$/i.test(name)) return false
  const isSentence = /[@ ]\S*: $/.test(lead)
  return isAbout(name) || !(isInBlock || isSentence)
}

function looksSecret(value: string, isPassword: boolean, isQuoted: boolean, isInBlock: boolean): boolean {
  if (!isPasswordLike(value.slice(0, 200))) return false
  if (isRandom(value, isPassword ? 10 : 20)) return true
  const isStrong = value.length > 6 && /\d\D*\d|[!@#$]/.test(value)
  if (isPassword && isQuoted) return isStrong || !/pass/i.test(value)
  return isStrong && (isPassword || isInBlock || isQuoted)
}
