import { inLocale } from '@dsh-lean/core/internal'
import { readyLine } from './handle.ts'
import type { Item, Prompt } from './store/record.ts'

/** What the model is told. It holds nothing of the prompt's text. */
export function statusOf(prompt: Prompt, hasPage: boolean): string {
  const cut = prompt.items.filter(({ state }) => state === 'cut').length
  return [
    readyLine(hasPage ? prompt.id : (prompt.path ?? prompt.id), prompt.text.length),
    nextStep(prompt, hasPage),
    ...(cut > 0 ? [`Parts cut: ${cut}.`] : []),
    // A plain cut has the one note that names its setting, and is only counted.
    ...prompt.items.filter(({ state, notes }) => notes.length > (state === 'cut' ? 1 : 0)).map(describe),
  ].join('\n')
}

function nextStep({ by }: Prompt, hasPage: boolean): string {
  const isSubagent = by === 'subagent'
  if (!hasPage) {
    return isSubagent
      ? 'Do not read it; stop and report this path.'
      : 'Do not read it; give the user this path and wait.'
  }
  return isSubagent
    ? 'Stop and report that the user must copy it with /ask-powerful in the main session.'
    : "The user copies it from the card. End your turn and wait for the user's reply."
}

function describe({ name, state, notes }: Item): string {
  const said = notes.map((note) => inLocale(note, 'en')).join('; ')
  return `${state === 'left-out' ? 'Left out ' : ''}${inLocale(name, 'en')}: ${said}.`
}
