import { inLocale, t, type Text, UserError } from '@dsh-lean/core/internal'
import { MAX_NAMED_FILES, type Settings } from '../config.ts'
import { withUnixLineEnds } from '../files/window.ts'
import type { Workspace } from '../files/workspace.ts'
import { countSecrets, type Line, redact } from '../secrets/redact.ts'
import { describe } from '../status.ts'
import type { Item, Prompt } from '../store/record.ts'
import { fitParts } from './fit.ts'
import { type Entry, type FileRequest, gatherFiles } from './gather.ts'
import { languageOf } from './language.ts'
import { GAP, linesOf, type Part, renderPart } from './part.ts'
import { FIELDS, OUTPUTS, WORDS } from './words.ts'

/** The tool's arguments. */
export interface Question extends Partial<Record<(typeof FIELDS)[number][0], string>> {
  question: string
  files?: readonly FileRequest[]
  diff?: boolean
  output?: keyof typeof OUTPUTS
}

const MAX_TITLE_CHARS = 160

/** Builds the prompt, or throws why there is none. */
export async function buildPrompt(
  question: Question,
  workspace: Workspace,
  settings: Settings,
): Promise<Pick<Prompt, 'title' | 'text' | 'items'>> {
  if (question.question.trim() === '') throw new UserError(t('The question is empty.', '问题为空。'))
  if (question.question.length > settings.maxPromptChars) throw tooLong(settings)
  if ((question.files?.length ?? 0) > MAX_NAMED_FILES) throw new UserError(`Name at most ${settings.maxFiles} files.`)

  const task: Part = { title: WORDS.task, lines: await proseOf(question.question) }
  const fields = await gatherFields(question)
  const files = await gatherFiles(question, workspace, settings)
  if (files.every(({ part }) => !part) && files.some(({ isMistake }) => isMistake)) {
    const reasons = files.map((entry) => describe(itemOf(entry, undefined)))
    throw new UserError(['No file could be used, so there is no prompt.', ...reasons].join('\n'))
  }

  const entries = [...fields, ...files]
  const parts = entries.flatMap(({ part }) => part ?? [])
  const language = languageOf(question.question, settings.language)
  const closing = closingOf(question, [task, ...parts], settings).map((text) => inLocale(text, language))
  const render = (middle: Part[]) =>
    [
      inLocale(WORDS.opening, language),
      ...[task, ...middle].map((part) => renderPart(part, language)),
      `## ${inLocale(WORDS.answer, language)}`,
      `${closing.map((line) => `- ${line}`).join('\n')}\n`,
    ].join(GAP)

  const room = settings.maxPromptChars - render([]).length
  if (room < 0) throw tooLong(settings)
  const fitted = fitParts(parts, room, (part) => renderPart(part, language).length + GAP.length)
  const shown = (entry: Entry) => itemOf(entry, entry.part && fitted[parts.indexOf(entry.part)])
  const prose = [itemOf({ name: WORDS.task, part: task, notes: [] }, task), ...fields.map(shown)]
  return {
    title: titleOf(task.lines[0]?.text ?? ''),
    text: render(fitted.flatMap((part) => part ?? [])).toWellFormed(),
    items: [...files.map(shown), ...prose.filter(({ state, secrets }) => state !== 'whole' || secrets > 0)],
  }
}

function tooLong({ maxPromptChars }: Settings): UserError {
  return new UserError(
    t(
      `The question alone does not fit a prompt of ${maxPromptChars} characters (maxPromptChars). Shorten it.`,
      `仅问题本身就放不进 ${maxPromptChars} 个字符的提示词（maxPromptChars），请缩短。`,
    ),
  )
}

const proseOf = (text: string): Promise<Line[]> => redact(withUnixLineEnds(text).trim())

function gatherFields(question: Question): Promise<Entry[]> {
  return Promise.all(
    FIELDS.filter(([key]) => question[key]?.trim()).map(async ([key, title]) => {
      const lines = await proseOf(question[key] ?? '')
      // A symptom of several lines is program output, whose layout matters.
      const syntax = key === 'symptom' && lines.length > 1 ? 'text' : undefined
      return { name: title, part: { title, lines, syntax }, notes: [] }
    }),
  )
}

function closingOf({ output }: Question, parts: Part[], { language }: Settings): Text[] {
  return [
    output ? OUTPUTS[output] : WORDS.anyOutput,
    ...(parts.some(linesOf) ? [WORDS.gutter] : []),
    ...(parts.some(({ lines }) => countSecrets(lines) > 0) ? [WORDS.redacted] : []),
    WORDS.closing,
    language === 'auto' ? WORDS.inTaskLanguage : WORDS.inLanguage,
  ]
}

/** What became of an entry, given its part as the prompt shows it. */
function itemOf({ name, part, notes, limit, isMistake }: Entry, shown: Part | undefined): Item {
  if (!shown) {
    const why = part ? [t('no room within maxPromptChars', '超出 maxPromptChars，放不下')] : notes
    return { name, state: 'left-out', notes: why, secrets: 0 }
  }
  const cutBy = shown === part ? limit : 'maxPromptChars'
  return {
    name,
    state: cutBy ? 'cut' : isMistake ? 'adjusted' : 'whole',
    lines: linesOf(shown),
    notes: cutBy ? [t(`at ${cutBy}`, `达到 ${cutBy}`)] : notes,
    secrets: countSecrets(shown.lines),
  }
}

function titleOf(line: string): string {
  return line.length > MAX_TITLE_CHARS ? `${line.slice(0, MAX_TITLE_CHARS).toWellFormed()}…` : line
}
