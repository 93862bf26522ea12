import type { en } from './en.ts'

export const zh: typeof en = {
  enabled: '精简工具结果',
  references: '模型已看过的行改为引用，不再重复发送',
  skipTools: '不精简其结果的工具',
  nothingTrimmed: '不会精简任何结果',

  description: '查看精简工具结果节省了多少，或将其关闭',
  showSavings: '查看本会话节省了多少',
  switchOn: '在此配置的所有会话中精简新的结果',
  switchOff: '在此配置的所有会话中停止精简',
  switchedOn: '已为此配置开启精简',
  switchedOff: '已为此配置关闭精简',
  historyStays: '已发送的结果保持不变，因此缓存不受影响。',

  on: '精简已开启',
  off: '精简已关闭',
  saved: (state, tokens) => `${state} · 本会话约节省 ${tokens.toLocaleString('en')} token`,
  nothingYet: (state) => `${state} · 本会话尚未精简任何结果`,
  tool: '工具',
  results: '精简的结果数',
  tokensSaved: '节省的 token',
  recurs: '以上为估算值。之后的每次请求都会按缓存价格再节省一次。不含子智能体。',
}
