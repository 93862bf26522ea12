// `/mc prompt` and `/mc persona`: the user's own text, and profiles that keep it under a name.
import {
  type Agent,
  type Block,
  covers,
  didYouMean,
  EVERYONE,
  locate,
  type Report,
  type Text,
  UserError,
  warning,
  workspaceOf,
} from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import type { Profile, Stored } from '../settings.ts'
import { type Change, change, type Commands, type Plugin } from './change.ts'
import { typedScope } from './scope.ts'

type Feature = 'prompt' | 'persona'

const NAMES = { prompt: messages.promptLayer, persona: messages.persona }
const PREVIEW_LENGTH = 60

export function promptCommands(plugin: Plugin): Commands {
  const { ctx, settings } = plugin

  /** A text that is set for other sessions is said to be so. */
  const setText = (feature: Feature, agent: Agent, title: Text, save: Change['save']) =>
    change(plugin, agent, {
      title: ({ [feature]: { scope } }) =>
        covers(ctx, scope, agent) ? title : messages.setElsewhere(NAMES[feature], scope.join(', ')),
      notes: ({ prompt }) => (feature === 'prompt' ? fileWarnings(plugin, agent, prompt.file) : []),
      editsText: true,
      save,
    })

  function show(feature: Feature, agent: Agent): Report {
    const { suspended, [feature]: chosen } = settings.chosen()
    const file = 'file' in chosen ? chosen.file : ''
    if (chosen.text === '' && file === '')
      return { title: feature === 'prompt' ? messages.noLayer : messages.noPersona }
    const blocks: Block[] = suspended ? [warning(messages.suspended)] : []
    if (chosen.text !== '') blocks.push({ kind: 'code', text: chosen.text })
    if (file !== '') blocks.push({ kind: 'facts', rows: [[messages.file, file]] }, ...fileWarnings(plugin, agent, file))
    return {
      title: (suspended ? messages.savedNotSent : messages.sentTo)(NAMES[feature], chosen.scope.join(', ')),
      blocks,
    }
  }

  const scopeCommand = (feature: Feature): Commands[number] => ({
    path: `${feature} scope`,
    args: '<scope…>',
    summary: messages.helpScope,
    async run({ words }, { agent }) {
      const { scope, notes } = await typedScope(plugin, agent, words)
      const title = messages.scoped(NAMES[feature], scope.join(', '))
      return change(plugin, agent, { title, notes, save: (draft) => void (draft[feature].scope = scope) })
    },
  })

  return [
    { path: 'prompt', summary: messages.helpPrompt, run: (_, { agent }) => show('prompt', agent) },
    {
      path: 'prompt set',
      args: '<text…>',
      summary: messages.helpPromptSet,
      run: (args, { agent }) =>
        setText('prompt', agent, messages.layerSet, (draft) => void (draft.prompt.text = args.text())),
    },
    {
      path: 'prompt file',
      args: '<path…|off>',
      summary: messages.helpPromptFile,
      run(args, { agent }) {
        const file = args.text().toLowerCase() === 'off' ? '' : locate(workspaceOf(agent), args.text())
        const save: Change['save'] = (draft) => void (draft.prompt.file = file)
        return file
          ? setText('prompt', agent, messages.layerFile(file), save)
          : change(plugin, agent, { title: messages.noLayerFile, save })
      },
    },
    {
      path: 'prompt off',
      summary: messages.helpPromptOff,
      // The scope goes with the text, or it would keep the next text from other sessions.
      run: (_, { agent }) =>
        change(plugin, agent, {
          title: messages.layerOff,
          save: (draft) => void (draft.prompt = { text: '', file: '', scope: EVERYONE }),
        }),
    },
    scopeCommand('prompt'),
    ...profileCommands(plugin),
    { path: 'persona', summary: messages.helpPersona, run: (_, { agent }) => show('persona', agent) },
    {
      path: 'persona set',
      args: '<text…>',
      summary: messages.helpPersonaSet,
      run: (args, { agent }) =>
        setText('persona', agent, messages.personaSet, (draft) => void (draft.persona.text = args.text())),
    },
    {
      path: 'persona off',
      summary: messages.helpPersonaOff,
      run: (_, { agent }) =>
        change(plugin, agent, {
          title: messages.personaOff,
          save: (draft) => void (draft.persona = { text: '', scope: EVERYONE }),
        }),
    },
    scopeCommand('persona'),
  ]
}

function profileCommands(plugin: Plugin): Commands {
  const command = (verb: string, summary: Text, made: (name: string) => Change): Commands[number] => ({
    path: `prompt profile ${verb}`,
    args: '<name…>',
    summary,
    run: (args, { agent }) => change(plugin, agent, made(args.text())),
  })

  return [
    command('save', messages.helpProfileSave, (name) => ({
      title: messages.profileSaved(name),
      save(draft, { prompt, persona }) {
        if (!prompt.text && !prompt.file && !persona.text) throw new UserError(messages.nothingToSave)
        draft.promptProfiles = [
          ...draft.promptProfiles.filter((profile) => !isCalled(profile, name)),
          { name, ...prompt, persona },
        ]
      },
    })),
    command('use', messages.helpProfileUse, (name) => ({
      title: messages.profileUsed(name),
      editsText: true,
      save(draft) {
        // A profile of format 1 has no persona, and leaves the present one.
        const { text, file, scope, persona = draft.persona } = profileNamed(draft, name)
        Object.assign(draft, { prompt: { text, file, scope }, persona })
      },
    })),
    command('rm', messages.helpProfileRm, (name) => ({
      title: messages.profileRemoved(name),
      save: (draft) => void draft.promptProfiles.splice(draft.promptProfiles.indexOf(profileNamed(draft, name)), 1),
    })),
    {
      path: 'prompt profile list',
      summary: messages.helpProfileList,
      run() {
        const preview = (text = '') =>
          text.length > PREVIEW_LENGTH ? `${text.slice(0, PREVIEW_LENGTH).toWellFormed()}…` : text
        const { promptProfiles } = plugin.settings.chosen()
        const rows = promptProfiles.map(({ name, text, file, scope, persona }) => [
          name,
          scope.join(', '),
          preview(text),
          file,
          preview(persona?.text),
        ])
        if (rows.length === 0) return { title: messages.noProfiles }
        const head = [messages.name, messages.scope, messages.promptLayer, messages.file, messages.persona]
        return { title: messages.profiles, blocks: [{ kind: 'table', head, rows }] }
      },
    },
  ]
}

const isCalled = ({ name }: Profile, typed: string) => name.toLowerCase() === typed.toLowerCase()

function profileNamed({ promptProfiles }: Stored, typed: string): Profile {
  const profile = promptProfiles.find((saved) => isCalled(saved, typed))
  if (profile) return profile
  throw new UserError(
    messages.noProfile(
      typed,
      didYouMean(
        typed,
        promptProfiles.map(({ name }) => name),
      ),
    ),
  )
}

export function fileWarnings({ requests }: Plugin, agent: Agent, file: string): Block[] {
  const { problem } = requests.layerFile(agent, file)
  return problem ? [warning(messages.fileLeftOut(problem))] : []
}
