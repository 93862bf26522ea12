// The subcommands that act on whole features.
import { joinText, muted, UserError } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import { replaceChoices, type Settings } from '../settings.ts'
import { type Change, change, type Commands, type Plugin } from './change.ts'

export function switchCommands(plugin: Plugin): Commands {
  const command = (path: string, summary: Commands[number]['summary'], made: Change): Commands[number] => ({
    path,
    summary,
    run: (_, { agent }) => change(plugin, agent, made),
  })

  return [
    command('on', messages.helpOn, {
      title: (settings) =>
        leftOff(settings).length === 0 ? messages.allOn : messages.onExcept(joinText(leftOff(settings), ', ')),
      notes: (settings) => (leftOff(settings).length === 0 ? [] : [muted(messages.choicesKept)]),
      save(draft) {
        // A feature that the user switched off by its own command stays off. Lazy tools do so only across `/mc off`.
        draft.toolDiet ??= true
        draft.sectionDiet ??= true
        draft.lazy.enabled = draft.suspended ? (draft.lazy.enabled ?? true) : true
        draft.suspended = false
      },
    }),
    command('off', messages.helpOff, { title: messages.allOff, save: (draft) => void (draft.suspended = true) }),
    command('resume', messages.helpResume, {
      title: messages.resumed,
      save: (draft) => void (draft.suspended = false),
    }),
    command('defaults', messages.helpDefaults, {
      title: messages.defaultsApply,
      save: (draft) => replaceChoices(draft, { promptProfiles: draft.promptProfiles }),
    }),
    command('undo', messages.helpUndo, {
      title: messages.undone,
      save(draft) {
        if (!draft.undo) throw new UserError(messages.nothingToUndo)
        replaceChoices(draft, draft.undo)
      },
    }),
    command('tools diet', messages.helpToolsDiet, {
      title: messages.toolDietOn,
      save: (draft) => void (draft.toolDiet = true),
    }),
    command('tools full', messages.helpToolsFull, {
      title: messages.toolDietOff,
      save: (draft) => void (draft.toolDiet = false),
    }),
  ]
}

function leftOff({ lazy, toolDiet, sectionDiet }: Settings) {
  return [
    ...(lazy.enabled ? [] : [messages.lazyTools]),
    ...(toolDiet ? [] : [messages.toolDiet]),
    ...(sectionDiet ? [] : [messages.sectionDiet]),
  ]
}
