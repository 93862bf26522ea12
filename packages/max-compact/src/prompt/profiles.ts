import { didYouMean, t, UserError } from '@dsh-lean/core/internal'
import { change } from '../change.ts'
import type { Commands, Parts } from '../parts.ts'
import { firstSentence } from '../sentences.ts'
import type { Stored } from '../settings.ts'

type Profile = Stored['promptProfiles'][number]

const isCalled = (typed: string) => (profile: Profile) => profile.name.toLowerCase() === typed.toLowerCase()

function named({ promptProfiles }: Stored, typed: string): Profile {
  const profile = promptProfiles.find(isCalled(typed))
  if (profile) return profile
  const names = promptProfiles.map(({ name }) => name)
  throw new UserError(
    t(`There is no prompt profile "${typed}".`, `没有名为“${typed}”的提示方案。`),
    didYouMean(typed, names),
  )
}

/** Prompt layers saved under a name. */
export function profileCommands(parts: Parts): Commands {
  const { settings } = parts
  return [
    {
      path: 'prompt profile save',
      args: '<name…>',
      summary: t('Save the prompt layer under a name', '以指定名称保存提示层'),
      async run(args) {
        const name = args.text()
        await settings.update((draft, { prompt }) => {
          if (!prompt.text && !prompt.file)
            throw new UserError(t('There is no prompt layer to save.', '没有可保存的提示层。'))
          const old = draft.promptProfiles.find(isCalled(name))
          draft.promptProfiles = [...draft.promptProfiles.filter((profile) => profile !== old), { name, ...prompt }]
        })
        return { title: t(`Saved as "${name}".`, `已保存为“${name}”。`) }
      },
    },
    {
      path: 'prompt profile use',
      args: '<name…>',
      summary: t('Make a saved one the prompt layer', '使用已保存的提示层'),
      run: (args, { agent }) =>
        change(parts, agent, {
          title: t(`"${args.text()}" is the prompt layer.`, `已使用提示方案“${args.text()}”。`),
          editsText: true,
          save(draft) {
            const { text, file, scope } = named(draft, args.text())
            draft.prompt = { text, file, scope }
          },
        }),
    },
    {
      path: 'prompt profile rm',
      args: '<name…>',
      summary: t('Delete a saved one', '删除已保存的提示层'),
      async run(args) {
        await settings.update((draft) => {
          draft.promptProfiles.splice(draft.promptProfiles.indexOf(named(draft, args.text())), 1)
        })
        return { title: t(`"${args.text()}" is deleted.`, `已删除“${args.text()}”。`) }
      },
    },
    {
      path: 'prompt profile list',
      summary: t('List the saved ones', '列出已保存的提示层'),
      run() {
        const rows = settings.store
          .read()
          .promptProfiles.map(({ name, text, file, scope }) => [name, scope.join(', '), firstSentence(text), file])
        if (rows.length === 0) return { title: t('No prompt profile is saved.', '尚未保存提示方案。') }
        const head = [t('Name', '名称'), t('Scope', '范围'), t('Begins', '开头'), t('File', '文件')]
        return { title: t('Prompt profiles', '提示方案'), blocks: [{ kind: 'table', head, rows }] }
      },
    },
  ]
}
