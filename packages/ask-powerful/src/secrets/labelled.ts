// Finds secrets by the name that they are given: in config of any syntax, on command lines, in code and in prose.
import { assigned } from './assignment.ts'
import { type Finding, overlapWith } from './finding.ts'
import { type Label, LABEL_STEM, labelOf } from './labels.ts'
import { trackLine, trackProse } from './literals.ts'
import { addCue, type Cue } from './nearby.ts'
import { isAt, matchAt } from './patterns.ts'
import type { Dialect, Judged, Site } from './site.ts'
import { afterSpace, asFallback, asNextArgument, inMarkup, inNextField, inOwnCall, RARE_SYNTAX } from './syntaxes.ts'

const NAME_START = /(?<=([\w.-]{0,60}))/y
/** A method such as `.equals(` is not part of the name. */
const NAME_END = /(?:[\w-]|\.(?!(?:equals|get|trim|to|encode|is|set|length)[A-Z(])(?=\w)){0,60}/y

/** The secrets that labels are given, and where the labels stand. A word inside a `known` secret is no label. */
export function findLabelled(
  text: string,
  dialect: Dialect,
  known: readonly Finding[],
): { findings: Finding[]; cues: Cue[] } {
  const findings: Finding[] = []
  const cues: Cue[] = []
  const isKnown = overlapWith(known)
  const isInProse = trackProse(text)
  const lineBefore = trackLine(text, 60)
  const labels = new Map<string, Label | undefined>()
  const stems = new RegExp(LABEL_STEM)
  // A value that is no secret may hold labels of its own, but text is read twice at most.
  let [readOnce, readTwice] = [0, 0]

  for (let stem = stems.exec(text); stem; stem = stems.exec(text)) {
    if (isKnown(stem.index, stems.lastIndex)) continue
    const isHan = text.charCodeAt(stem.index) > 0x2e80
    const start = stem.index - (isHan ? 0 : (matchAt(NAME_START, text, stem.index)?.[1]?.length ?? 0))
    const end = !isHan && isAt(NAME_END, text, stems.lastIndex) ? NAME_END.lastIndex : stems.lastIndex
    const name = text.slice(start, end)
    let label = labels.get(name)
    if (!label && !labels.has(name)) labels.set(name, (label = labelOf(name)))
    stems.lastIndex = end
    if (!label) continue
    const before = lineBefore(start)
    // The user in an address, such as `oauth2`, is no label.
    if (before.endsWith('://')) continue
    const found = valueAt({ text, dialect, label, name, before, end, isInProse: isInProse(start) })
    // `MyPassword123` is more likely a value than a label.
    if (label.takes !== 'random' && !/^pin|^[a-z]+\d[a-z\d]*$/i.test(name))
      addCue(cues, start, { label, end, limit: text.length })
    if (!found) continue
    const { literal, verdict } = found
    const isDoubtful = verdict === 'doubtful'
    if (verdict) findings.push({ kind: label.kind, start: literal.start, end: literal.end, isDoubtful })
    if (start < readOnce) readTwice = Math.min(readOnce, literal.end)
    readOnce = Math.max(readOnce, literal.end)
    stems.lastIndex = Math.max(end, verdict === 'secret' ? literal.end : readTwice)
  }
  return { findings, cues }
}

const READERS = [inMarkup, inNextField, assigned, inOwnCall, asNextArgument, afterSpace, asFallback]
const USUAL_READERS = [assigned, afterSpace, asFallback]

/** Tries each way in which a value can follow its label, until one gives a secret. */
function valueAt(site: Site): Judged {
  let first: Judged
  for (const read of isAt(RARE_SYNTAX, site.text, site.end) ? READERS : USUAL_READERS) {
    const found = read(site)
    if (found?.verdict === 'secret') return found
    if (found?.verdict || !first) first = found ?? first
  }
  return first
}
