import { type Block, inLocale, joinText, muted, type Report, type Text, warning } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import type { Advice } from './advice.ts'
import type { Plan } from './plan.ts'
import type { Run } from './runner.ts'

export const hasFailed = ({ outcomes }: Run): boolean => outcomes.some(({ failure }) => failure)

function notesOn({ steps, grants, location }: Plan, { outcomes, advice }: Run): Text[] {
  const skipped = steps.slice(outcomes.length).map(({ action }) => action)
  return [
    ...(skipped.length > 0 ? [messages.notRun(skipped.join(', '))] : []),
    ...(grants.withheld.length > 0 ? [messages.withheldWrites(location.mode, grants.withheld.join(', '))] : []),
    ...advice.notes,
  ]
}

export function fixBlocks({ fix }: Pick<Advice, 'fix'>): Block[] {
  return fix
    ? [
        { kind: 'text', text: messages.toGrant(fix.place) },
        { kind: 'code', text: fix.line },
      ]
    : []
}

/** A run as the user sees it. What to do about a failure comes before the script's own words. */
export function runReport(plan: Plan, run: Run): Report {
  const { name } = plan.skill
  const outputs = run.outcomes.flatMap(({ action, output, failure }): Block[] => {
    const [cause = '', ...trace] = inLocale(failure ?? '', 'en').split('\n')
    const headline = { en: cause, zh: inLocale(failure ?? '', 'zh').split('\n')[0] ?? '' }
    const text = [output, ...trace].filter(Boolean).join('\n')
    return [
      failure ? warning(joinText([action, headline], ': ')) : muted(action),
      ...(text ? [{ kind: 'code' as const, text }] : []),
    ]
  })
  const notes = [...notesOn(plan, run).map(warning), ...fixBlocks(run.advice)]
  const title = hasFailed(run)
    ? messages.failed(name)
    : notes.length > 0
      ? messages.ranWithWarnings(name)
      : messages.ran(name)
  return { title, blocks: [...notes, ...outputs] }
}

/** A run as the model reads it. */
export function runText(plan: Plan, run: Run): string {
  const outputs = run.outcomes.map(({ action, output, failure }) => {
    if (failure) return [`${action} failed: ${inLocale(failure, 'en')}`, output].filter(Boolean).join('\n')
    const text = output || '(no output)'
    return plan.steps.length > 1 ? `[${action}]\n${text}` : text
  })
  const { fix } = run.advice
  const notes = [
    ...notesOn(plan, run).map((note) => inLocale(note, 'en')),
    ...(fix ? [`Only the user may grant more, by making this the permissions of ${fix.place}:\n${fix.line}`] : []),
    ...(fix && !hasFailed(run) ? ['The result may be incomplete; tell the user.'] : []),
  ]
  return [...outputs, ...(notes.length > 0 ? [`[${notes.join('\n')}]`] : [])].join('\n\n')
}
