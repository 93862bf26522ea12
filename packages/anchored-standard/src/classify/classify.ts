import type { Mode } from '../modes.ts'
import { readChinese } from './chinese.ts'
import { type Cue, quote } from './cue.ts'
import { readEnglish } from './english.ts'
import { formCue, traceCue, withoutSteps } from './pasted.ts'
import { clausesOf, excerpt, proseLines, sentencesOf } from './prose.ts'

export interface Verdict {
  mode: Mode
  /** In the order of the message. */
  cues: Cue[]
}

const WEIGHTS: Record<Cue['kind'], number> = {
  request: 3,
  change: 1.5,
  wish: 3,
  symptom: 2,
  hint: 1,
  question: 1,
  trace: 3,
  form: 4,
}

/** People lead with what they want. */
const FIRST_CUE_FACTOR = 2
/** A mode wins with at least this weight, and this many times that of all else. */
const MIN_WEIGHT = 2
const MIN_LEAD = 1.4
/** Any longer text holds some hint by chance. */
const MAX_HINTED_CHARS = 160

/** Decides whether a first message asks for a repair (`spec`) or for something new (`react`). In doubt it is `weak`. */
export function classify(message: string): Verdict {
  const text = excerpt(message)
  const lines = proseLines(withoutSteps(text, isFault))
  const found = [...lines.flatMap(readLine), traceCue(text)].filter((cue) => cue !== undefined)
  const cues = worthWeighing(found, lines.join('').length <= MAX_HINTED_CHARS)
  const weights = weigh(cues)
  const [mode, rival] = weights.spec > weights.react ? (['spec', 'react'] as const) : (['react', 'spec'] as const)
  const isClear = weights[mode] >= Math.max(MIN_WEIGHT, MIN_LEAD * (weights[rival] + weights.weak))
  return { mode: isClear ? mode : 'weak', cues }
}

/** Hints count only in a short message that says nothing outright, and a question only where it leads. */
function worthWeighing(cues: Cue[], isShort: boolean): Cue[] {
  const outright = cues.filter(({ kind }) => kind !== 'hint')
  if (isShort && outright.length === 0) return cues
  return outright.filter(({ kind }, index) => kind !== 'question' || index === 0)
}

/** Each repeat of a kind of cue adds less, so that length alone decides nothing. */
function weigh(cues: Cue[]): Record<Mode, number> {
  const weights = { spec: 0, react: 0, weak: 0 }
  const repeats = new Map<string, number>()
  for (const [index, { mode, kind }] of cues.entries()) {
    const nth = (repeats.get(mode + kind) ?? 0) + 1
    repeats.set(mode + kind, nth)
    weights[mode] += (WEIGHTS[kind] * (index === 0 ? FIRST_CUE_FACTOR : 1)) / nth
  }
  return weights
}

function isFault(line: string): boolean {
  return proseLines(line).flatMap(readLine)[0]?.kind === 'symptom'
}

function readLine(line: string): Cue[] {
  const { cue, rest } = formCue(line)
  return [...(cue ? [cue] : []), ...sentencesOf(rest).flatMap(readSentence)]
}

/** A sentence counts up to what it asks for. The rest describes that: "write a tool to find and fix broken links". */
function readSentence(sentence: string): Cue[] {
  let remark: Cue | undefined
  let isAside = false
  for (const clause of clausesOf(sentence)) {
    const lower = clause.toLowerCase()
    const reading = (/\p{Script=Han}/u.test(clause) ? readChinese(lower) : undefined) ?? readEnglish(lower)
    if (reading === 'aside') isAside = true
    if (!reading || reading === 'aside') continue
    const cue = { ...reading, quote: quote(clause) }
    if (cue.kind !== 'symptom' && cue.kind !== 'hint') return remark ? [remark, cue] : [cue]
    if (!isAside && remark?.kind !== 'symptom') remark = cue
  }
  return remark ? [remark] : []
}
