// Finds secrets that stand near a label in a syntax that no rule knows. The value's own look must then speak for it.
import { type Finding, overlapWith } from './finding.ts'
import { isAbout, type Label } from './labels.ts'
import { matchAt } from './patterns.ts'
import { isPasswordLike, isRandom } from './values.ts'

/** A label in the text, and where the next one starts. */
export interface Cue {
  label: Label
  end: number
  limit: number
}

/** Adds a label behind the others. One that this leaves no room for a value is dropped. */
export function addCue(cues: Cue[], start: number, cue: Cue): void {
  const last = cues.at(-1)
  if (last && start - last.end < LEAST_ROOM) cues.pop()
  else if (last) last.limit = start
  cues.push(cue)
}

const LEAST_ROOM = 8
const CANDIDATE = /(?<![\\\w!#$%&*+./@^~-])(?=[^\s"'`]{0,60}\d)[\w!#$%&*+./@^~-]{6,400}={0,2}(?![\w(=])/g
const LINE_REST = /.{0,140}/y
/** A line that opens a block or goes on below, as `passwords:` and `TOKEN = (` do. */
const OPEN_END = /^["']?(?::| ?[=:]? ?[[{(]| ?= ?\(.*|["'] ?\/?)$/
const INDENT = /(?<=^([ \t]{0,60})(?![ \t]).{0,100})/my
const NEXT_LINE = /\n([ \t]*)(- )?.*/y
const OWN_NAME = /([A-Za-z][\w.-]{0,40})["']?(?: ?=>?|:) {0,4}["']?$/

/** How far a label's meaning reaches: to the end of its line, or of the block that it opens. */
function reachOf(text: string, { end, limit }: Cue): { line: number; block: number } {
  const rest = matchAt(LINE_REST, text, end)?.[0] ?? ''
  const line = end + rest.length
  const indent = OPEN_END.test(rest) ? matchAt(INDENT, text, end)?.[1]?.length : undefined
  let block = line
  while (indent !== undefined && block < Math.min(limit, line + 2000)) {
    const [row = '', spaces = '', dash] = matchAt(NEXT_LINE, text, block) ?? []
    if (row === '' || spaces.length + (dash ? 1 : 0) <= indent) break
    block += row.length
  }
  return { line, block }
}

/** `cues` and the `known` secrets are in order. In code only a string can be a secret. */
export function findNearby(text: string, cues: readonly Cue[], known: readonly Finding[], isCode: boolean): Finding[] {
  const findings: Finding[] = []
  const isKnown = overlapWith(known)
  for (const cue of cues) {
    if (cue.limit - cue.end < LEAST_ROOM) continue
    const reach = reachOf(text, cue)
    const zone = text.slice(cue.end, Math.min(reach.block, cue.limit))
    if (!/\d/.test(zone)) continue
    for (let match = matchAt(CANDIDATE, zone, 0); match; match = CANDIDATE.exec(zone)) {
      const { 0: run, index: start } = match
      const value = run.endsWith('.') ? run.slice(0, -1) : run
      if (isKnown(cue.end + start, cue.end + start + value.length)) continue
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
