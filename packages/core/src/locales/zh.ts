import type { en } from './en.ts'

export const zh: typeof en = {
  commandsOf: (command) => `/${command} 命令`,
  command: '命令',
  whatItDoes: '作用',
  usage: (usage) => `用法：${usage}`,
  noSubcommand: (command, typed, hint) => `${command} 没有子命令“${typed}”。${hint}参见 ${command} help。`,
  didYouMean: (guess) => `是否想输入“${guess}”？`,

  notRegularFile: '不是普通文件',
  fileTooLarge: (bytes, limit) => `${bytes} 字节，超过了 ${limit} 字节的上限`,
  notUtf8: '不是有效的文本，请以 UTF-8 保存',

  atLine: (line, cause) => `第 ${line} 行：${cause}`,
  noFrontmatter: '第一行必须只有 ---',
  unclosedFrontmatter: '缺少用于结束 frontmatter 的 --- 行',
  frontmatterNotMapping: 'frontmatter 的每一行必须是“key: value”的形式',
  quoteColon: (cause) => `YAML 有误（${cause}）；含有“: ”的值需加引号`,
  keyFault: (key, cause) => `“${key}”${cause}`,
  notKebabCase: (name) => `为“${name}”，必须由小写字母、数字和连字符组成，例如 review-diff`,
  notSkillKey: (right) => `不是技能的键，请改用“${right}”`,
  keyMissing: '缺失',
  keyNotText: '必须是非空文本',
  keyNotFlag: '必须是 true 或 false',

  mendFile: (problem) => `未保存任何内容。请修复或删除 ${problem}`,
  settingsTooLarge: '未保存：设置将超过 16 MiB。',
  cannotWrite: (folder, cause) => `未保存：无法写入 ${folder}（${cause}）。`,

  theValue: '该值',
  valueMissing: (key, expected) => `缺少 ${key}；${expected}`,
  valueWrong: (key, given, expected) => `${key} 为 ${given}；${expected}`,
  unknownKey: (key, hint, allowed) => `未知的键“${key}”。${hint}可用：${allowed}`,

  noPreset: (id) => `没有名为“${id}”的预设。`,
  presetTaken: (id) => `宿主已有名为“${id}”的预设。`,
  noRow: (name, hint) => `没有名为“${name}”的行。${hint}`,
  severalRows: (name, paths) => `有多行名为“${name}”，请指定其一：${paths}`,
  conditionalRow: (name, condition) => `“${name}”在 ${condition} 时关闭，请写明 on 或 off。`,
  fallbackTitle: '预设回退',
  fallbackDescription: '会话所用的 dsh-lean 预设不存在时，以标准模式打开该会话。不再需要这些会话后即可关闭。',

  hostLacks: (feature, cost) => `此 DSH 缺少 ${feature}，因此${cost}。`,
  noCards: '命令只以纯文本回复，不显示卡片',
  noSettingsForm: '插件页面没有设置表单',
  noHostSandbox: '此 DSH 没有自带的沙箱，只有完全访问权限的会话才能运行。',
  logNotRepaired: (problem) => `一个 DSH 0.1 的会话未能修复，将无法打开：${problem}`,

  running: '运行中…',
  offline: '无法连接 DSH，正在重试…',
  filter: '筛选',

  settings: '设置',
  save: '保存',
  saved: '已保存。',
  restoreDefaults: '恢复默认值',
  notSet: '未设置',
  on: '开',
  off: '关',
  onePerLine: '每行一项',
  notSaved: (cause) => `未保存。${cause}`,
}
