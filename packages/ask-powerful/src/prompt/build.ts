import { inLocale, joinText, type Text, UserError } from '@dsh-lean/core/internal'
import { MAX_NAMED_FILES, type Settings } from '../config.ts'
import { withUnixLineEnds } from '../files/window.ts'
import type { Workspace } from '../files/workspace.ts'
import { messages } from '../locales/index.ts'
import { countSecrets, type Line, redact } from '../secrets/redact.ts'
import type { Item, Prompt } from '../store/record.ts'
import { fitParts } from './fit.ts'
import { type Entry, type FileRequest, gatherFiles } from './gather.ts'
import { languageOf } from './language.ts'
import { GAP, linesOf, type Part, renderPart } from './part.ts'

/** The question's optional fields, in the prompt's order. */
const FIELDS = ['symptom', 'goal', 'constraints', 'tried', 'done_when'] as const

/** The tool's arguments. */
export interface Question extends Partial<Record<(typeof FIELDS)[number], string>> {
  question: string
  files?: readonly FileRequest[]
  diff?: boolean
  output?: 'patch' | 'code' | 'plan' | 'explanation'
}

const MAX_TITLE_CHARS = 160

/** Builds the prompt, or throws why there is none. */
export async function buildPrompt(
  question: Question,
  workspace: Workspace,
  settings: Settings,
): Promise<Pick<Prompt, 'title' | 'text' | 'items'>> {
  if (question.question.trim() === '') throw new UserError(messages.emptyQuestion)
  if (question.question.length > settings.maxPromptChars) throw tooLong(settings)
  if ((question.files?.length ?? 0) > MAX_NAMED_FILES) throw new UserError(messages.tooManyNamed(settings.maxFiles))

  const task: Part = { title: messages.task, lines: await proseOf(question.question) }
  const fields = await gatherFields(question)
  const files = await gatherFiles(question, workspace, settings)

  const entries = [...fields, ...files]
  const parts = entries.flatMap(({ part }) => part ?? [])
  const language = languageOf(question.question, settings.language)
  const closing = closingOf(question, [task, ...parts], settings).map((text) => inLocale(text, language))
  const render = (middle: Part[]) =>
    [
      inLocale(messages.opening, language),
      ...[task, ...middle].map((part) => renderPart(part, language)),
      `## ${inLocale(messages.howToAnswer, language)}`,
      `${closing.map((line) => `- ${line}`).join('\n')}\n`,
    ].join(GAP)

  const room = settings.maxPromptChars - render([]).length
  if (room < 0) throw tooLong(settings)
  const fitted = fitParts(parts, room, (part) => renderPart(part, language).length + GAP.length)
  const shown = (entry: Entry) => itemOf(entry, entry.part && fitted[parts.indexOf(entry.part)])
  const prose = [itemOf({ name: messages.task, part: task, notes: [] }, task), ...fields.map(shown)]
  if (files.length > 0 && files.map(shown).every(({ state }) => state === 'left-out')) {
    const reasons = files.map(shown).map(({ name, notes }) => messages.leftOutBecause(name, joinText(notes, '; ')))
    throw new UserError(joinText([messages.noFileUsable, ...reasons], '\n'))
  }
  return {
    title: titleOf(task.lines[0]?.text ?? ''),
    text: render(fitted.flatMap((part) => part ?? [])).toWellFormed(),
    items: [...files.map(shown), ...prose.filter(({ state, secrets }) => state !== 'whole' || secrets > 0)],
  }
}

function tooLong({ maxPromptChars }: Settings): UserError {
  return new UserError(messages.questionTooLong(maxPromptChars))
}

const proseOf = (text: string): Promise<Line[]> => redact(withUnixLineEnds(text).trim())

function gatherFields(question: Question): Promise<Entry[]> {
  return Promise.all(
    FIELDS.filter((key) => question[key]?.trim()).map(async (key) => {
      const title = messages[key]
      const lines = await proseOf(question[key] ?? '')
      // A symptom of several lines is program output, whose layout matters.
      const syntax = key === 'symptom' && lines.length > 1 ? 'text' : undefined
      return { name: title, part: { title, lines, syntax }, notes: [] }
    }),
  )
}

function closingOf({ output }: Question, parts: Part[], { language }: Settings): Text[] {
  return [
    output ? messages[output] : messages.anyOutput,
    ...(parts.some(linesOf) ? [messages.aboutGutter] : []),
    ...(parts.some(({ lines }) => countSecrets(lines) > 0) ? [messages.aboutMarks] : []),
    messages.beComplete,
    language === 'auto' ? messages.inTaskLanguage : messages.inLanguage,
  ]
}

/** What became of an entry, given its part as the prompt shows it. */
function itemOf({ name, part, notes, limit }: Entry, shown: Part | undefined): Item {
  if (!shown) {
    const why = part ? [messages.noRoom] : notes
    return { name, state: 'left-out', notes: why, secrets: 0 }
  }
  const cutBy = shown === part ? limit : 'maxPromptChars'
  return {
    name,
    state: cutBy ? 'cut' : notes.length > 0 ? 'adjusted' : 'whole',
    lines: linesOf(shown),
    notes: cutBy ? [messages.cutAt(cutBy)] : notes,
    secrets: countSecrets(shown.lines),
  }
}

function titleOf(line: string): string {
  return line.length > MAX_TITLE_CHARS ? `${line.slice(0, MAX_TITLE_CHARS).toWellFormed()}…` : line
}
