import { type Agent, type Block, locate, t, warning, workspaceOf } from '@dsh-lean/core/internal'
import { change } from '../change.ts'
import type { Commands, Parts } from '../parts.ts'
import { scopeCommand } from './scope-command.ts'

export function fileWarnings({ layer }: Parts, agent: Agent, file: string): Block[] {
  const { problem } = layer.read(agent, { text: '', file })
  return problem ? [warning(t(`The prompt file is left out. ${problem}`, `提示文件未被使用。${problem}`))] : []
}

export function promptCommands(parts: Parts): Commands {
  return [
    {
      path: 'prompt',
      summary: t('Show the prompt layer', '查看提示层'),
      run(_, { agent }) {
        const { text, file, scope } = parts.settings.chosen().prompt
        if (text === '' && file === '') return { title: t('There is no prompt layer.', '没有提示层。') }
        const blocks: Block[] = []
        if (text !== '') blocks.push({ kind: 'code', text })
        if (file !== '')
          blocks.push({ kind: 'facts', rows: [[t('File', '文件'), file]] }, ...fileWarnings(parts, agent, file))
        return { title: t(`The prompt layer for ${scope.join(', ')}`, `${scope.join(', ')} 的提示层`), blocks }
      },
    },
    {
      path: 'prompt set',
      args: '<text…>',
      summary: t('Put text at the end of the system prompt', '在系统提示末尾加入文本'),
      run: (args, { agent }) =>
        change(parts, agent, {
          title: t('Your text ends the system prompt.', '你的文本已加在系统提示末尾。'),
          editsText: true,
          save: (draft) => void (draft.prompt.text = args.text()),
        }),
    },
    {
      path: 'prompt file',
      args: '<path…|off>',
      summary: t("Put a file's text after it", '在其后加入文件的内容'),
      run(args, { agent }) {
        const file = args.text().toLowerCase() === 'off' ? '' : locate(workspaceOf(agent), args.text())
        return change(parts, agent, {
          title: file
            ? t(`The prompt layer's file is ${file}.`, `提示层的文件已设为 ${file}。`)
            : t('The prompt layer has no file.', '提示层不再使用文件。'),
          notes: fileWarnings(parts, agent, file),
          editsText: true,
          save: (draft) => void (draft.prompt.file = file),
        })
      },
    },
    {
      path: 'prompt off',
      summary: t('Remove the text and the file', '移除文本和文件'),
      run: (_, { agent }) =>
        change(parts, agent, {
          title: t('The prompt layer is off.', '提示层已关闭。'),
          save: (draft) => void Object.assign(draft.prompt, { text: '', file: '' }),
        }),
    },
    scopeCommand(parts, 'prompt'),
  ]
}
