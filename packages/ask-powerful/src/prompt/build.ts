import { inLocale, joinText, type Text, UserError } from '@dsh-lean/core/internal'
import { MAX_NAMED_FILES, type Settings } from '../config.ts'
import { type FileRequest, mentionsIn } from '../files/mentions.ts'
import { withUnixLineEnds } from '../files/window.ts'
import type { Workspace } from '../files/workspace.ts'
import { messages } from '../locales/index.ts'
import { redactorFor } from '../secrets/redact.ts'
import { scan, type Scan } from '../secrets/scan.ts'
import { type Draft, type Finding, type Item, titleOf } from '../store/record.ts'
import { fitExcerpt, fitParts } from './fit.ts'
import { type Entry, gatherFiles } from './gather.ts'
import { languageOf } from './language.ts'
import { GAP, gutterOf, linesOf, type Part, renderPart } from './part.ts'

/** The question's optional fields, in the prompt's order. */
const FIELDS = ['symptom', 'goal', 'constraints', 'tried', 'done_when'] as const

/** The tool's arguments, or a task that the user typed. */
export interface Question extends Partial<Record<(typeof FIELDS)[number], string>> {
  question: string
  files?: readonly FileRequest[]
  diff?: boolean
  output?: 'patch' | 'code' | 'plan' | 'explanation'
  /** The text exists nowhere else, so it is kept whatever its length. It names its own files. */
  isTyped?: boolean
}

export interface Built {
  draft: Draft
  /** What stood at each of the draft's findings. */
  originals: string[]
  /** Set when files were named and the draft has none of them. */
  failure?: Text
}

/** Builds the prompt, or throws why there is none. */
export async function buildPrompt(question: Question, workspace: Workspace, settings: Settings): Promise<Built> {
  const { maxPromptChars } = settings
  const tooLong = () => new UserError(messages.questionTooLong(maxPromptChars))
  if (question.question.trim() === '') throw new UserError(messages.emptyQuestion)
  if (!question.isTyped && question.question.length > maxPromptChars) throw tooLong()
  if ((question.files?.length ?? 0) > MAX_NAMED_FILES) throw new UserError(messages.tooManyNamed(settings.maxFiles))

  const typed = await scanProse(question.question)
  const requests = question.isTyped ? mentionsIn(typed.lines) : (question.files ?? [])
  const fields = await gatherFields(question)
  const files = await gatherFiles(requests, question.diff, workspace, settings)
  const entries = [...fields, ...files]

  const redact = redactorFor([typed, ...entries.map(({ source }) => source)])
  const task: Part = { title: messages.task, lines: typed.lines.map(redact) }
  const safe = entries.map(({ part }) => part && { ...part, lines: part.lines.map(redact) })
  const parts = safe.flatMap((part) => (part?.firstLine === undefined ? (part ?? []) : fitExcerpt(part, settings)))

  const language = languageOf(question.question, settings.language)
  const say = (text: Text) => inLocale(text, language)
  const rules = closingOf(question, [task, ...parts], settings).map((rule) => `- ${say(rule)}\n`)
  const [opening, closing] = [say(messages.opening) + GAP, `## ${say(messages.howToAnswer)}${GAP}${rules.join('')}`]
  const sizeOf = (part: Part) => renderPart(part, language).text.length + GAP.length
  const room = maxPromptChars - opening.length - sizeOf(task) - closing.length
  if (room < 0 && !question.isTyped) throw tooLong()
  // A long typed task must not crowd out the files that it names.
  const fitted = fitParts(parts, question.isTyped ? Math.max(room, maxPromptChars / 2) : room, sizeOf).values()
  const shown = entries.map((entry) => ({ entry, part: entry.part && fitted.next().value }))

  const { text, findings, originals } = layOut(opening, language, [
    { name: messages.task, part: task },
    ...shown.flatMap(({ entry, part }) => (part ? { name: entry.name, part } : [])),
  ])
  // The name of a file that could not be read is the caller's own text, and may hold a secret too.
  const nameOf = ({ name, part, source }: Entry) =>
    part || source.lines.length === 0 ? name : source.lines.map((line) => redact(line).text).join(' ')
  const items = shown.map(({ entry, part }) => itemOf(nameOf(entry), entry, part))
  const fileItems = items.slice(fields.length)
  const length = text.length + closing.length
  const overLimit: Item[] =
    length > maxPromptChars
      ? [{ name: messages.task, state: 'adjusted', notes: [messages.keptWhole(maxPromptChars)] }]
      : []
  return {
    draft: {
      title: titleOf(text),
      text: (text + closing).toWellFormed(),
      items: [...fileItems, ...items.slice(0, fields.length).filter(({ state }) => state !== 'whole'), ...overLimit],
      findings,
    },
    originals,
    failure: failureOf(fileItems),
  }
}

const scanProse = (text: string): Promise<Scan> => scan(withUnixLineEnds(text).trim())

function gatherFields(question: Question): Promise<Entry[]> {
  return Promise.all(
    FIELDS.filter((key) => question[key]?.trim()).map(async (key) => {
      const source = await scanProse(question[key] ?? '')
      // A symptom of several lines is program output, whose layout matters.
      const syntax = key === 'symptom' && source.lines.length > 1 ? 'text' : undefined
      return { name: messages[key], source, part: { title: messages[key], lines: source.lines, syntax }, notes: [] }
    }),
  )
}

function closingOf({ output }: Question, parts: Part[], { language }: Settings): Text[] {
  const hasMarks = parts.some(({ lines }) => lines.some(({ marks }) => marks.some(({ secret }) => !secret.isDoubtful)))
  return [
    output ? messages[output] : messages.anyOutput,
    ...(parts.some(linesOf) ? [messages.aboutGutter] : []),
    ...(hasMarks ? [messages.aboutMarks] : []),
    messages.beComplete,
    language === 'auto' ? messages.inTaskLanguage : messages.inLanguage,
  ]
}

/** Joins the parts behind `opening`, and notes where in the whole each mark has come to stand. */
function layOut(opening: string, language: string, parts: { name: Text; part: Part }[]) {
  let text = opening
  const findings: Finding[] = []
  const originals: string[] = []
  for (const { name, part } of parts) {
    const rendered = renderPart(part, language)
    const gutter = gutterOf(part)
    let lineStart = rendered.bodyStart
    for (const [index, { marks, number }] of part.lines.entries()) {
      const base = text.length + lineStart + gutter
      const line = number ?? (part.firstLine ?? 1) + index
      for (const { secret, start, end, original } of marks) {
        const { kind, isDoubtful } = secret
        findings.push({
          number: secret.number,
          kind,
          isRemoved: !isDoubtful,
          name,
          line,
          start: base + start,
          end: base + end,
        })
        originals.push(original)
      }
      lineStart = rendered.text.indexOf('\n', lineStart) + 1
    }
    text += rendered.text + GAP
  }
  return { text, findings, originals }
}

const MAX_LINES_NAMED = 5

/** What became of an entry, given its part as the prompt shows it. */
function itemOf(name: Text, { part, notes }: Entry, shown: Part | undefined): Item {
  if (!shown) return { name, state: 'left-out', notes: part ? [messages.noRoom] : notes }
  const { lines, firstLine = 1, cutBy } = shown
  const long: number[] = []
  for (const [index, { more, number }] of lines.entries()) if (more) long.push(number ?? firstLine + index)
  const named = long.slice(0, MAX_LINES_NAMED).join(', ') + (long.length > MAX_LINES_NAMED ? ', …' : '')
  const all = [
    ...(cutBy ? [messages.cutAt(cutBy)] : notes),
    ...(long.length > 0 ? [messages.linesCut(long.length, named)] : []),
  ]
  return { name, state: cutBy ? 'cut' : all.length > 0 ? 'adjusted' : 'whole', lines: linesOf(shown), notes: all }
}

function failureOf(files: Item[]): Text | undefined {
  if (files.length === 0 || files.some(({ state }) => state !== 'left-out')) return undefined
  return joinText(
    files.map(({ name, notes }) => messages.leftOutBecause(name, joinText(notes, '; '))),
    '\n',
  )
}
