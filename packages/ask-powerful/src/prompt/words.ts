import { t } from '@dsh-lean/core/internal'

/** The question's optional fields with their headings, in the prompt's order. */
export const FIELDS = [
  ['symptom', t('Symptom', '现象')],
  ['goal', t('Goal', '目标')],
  ['constraints', t('Constraints', '约束')],
  ['tried', t('Already tried', '已尝试')],
  ['done_when', t('Done when', '完成标准')],
] as const

export const OUTPUTS = {
  patch: t(
    'Name the cause in a few sentences, then give the fix as one unified diff against the files as they are now.',
    '先用几句话说明原因，再针对文件的当前内容给出一份 unified diff 格式的修复。',
  ),
  code: t(
    'Give the complete code of each function or file that changes, with its path, and leave nothing elided.',
    '给出每个需要修改的函数或文件的完整代码并注明路径，不要省略。',
  ),
  plan: t(
    'Give a numbered plan: for each step, what to change, where, and how to check it.',
    '给出分步骤的方案：每一步改什么、在哪里改、如何验证。',
  ),
  explanation: t(
    'Explain what happens and why, and point to the evidence. No code changes are needed.',
    '解释发生了什么以及原因，并指出依据。不需要修改代码。',
  ),
}

export const WORDS = {
  opening: t(
    'I need your help with a problem. You cannot see my project or run anything, so all that I have is below.',
    '我有一个问题需要你的帮助。你无法查看我的项目，也无法运行任何东西，所有信息都在下面。',
  ),
  task: t('Task', '任务'),
  answer: t('How to answer', '回答要求'),
  anyOutput: t('Give your conclusion first, then what to do.', '先给结论，再说明该怎么做。'),
  gutter: t(
    'The number and bar before each line of code give its place in the file, and are not part of it.',
    '每行代码前的数字和竖线是它在文件中的行号，不属于代码。',
  ),
  redacted: t(
    '[REDACTED:…] stands for a secret that I removed; the real value is in place.',
    '[REDACTED:…] 是我隐去的密钥，实际位置上是真实的值。',
  ),
  closing: t(
    'Your answer goes to a coding agent as it is, so make it complete. If you need something that is not here, say what, and do not guess.',
    '你的回答会原样交给一个编程智能体，请保证完整。如果缺少必要的信息，请直接说明，不要猜测。',
  ),
  inLanguage: t('Answer in English.', '请用中文回答。'),
  inTaskLanguage: t('Answer in the language of the task.', '请用提问所用的语言回答。'),
  changes: t('Uncommitted changes: ', '未提交的改动：'),
  unchanged: t('No uncommitted changes.', '没有未提交的改动。'),
  newFile: t('A new file: none of it is committed.', '新文件：全部内容尚未提交。'),
  empty: t('The file is empty.', '文件为空。'),
  cut: t('[… cut here; the rest is not shown]', '[……此处截断，其余未显示]'),
  cutInLine: t('[… cut in mid-line; the rest is not shown]', '[……在行中截断，其余未显示]'),
}
