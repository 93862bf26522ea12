export const en = {
  // Settings
  enabled: 'Trim tool results',
  references: 'Refer to lines that the model has seen, and do not send them again',
  skipTools: 'Tools whose results are left alone',
  nothingTrimmed: 'no result is trimmed',

  // The command
  description: 'Show what trimming tool results saved, or switch it off',
  showSavings: 'Show what was saved in this session',
  switchOn: 'Trim new results, in every session of this profile',
  switchOff: 'Stop trimming, in every session of this profile',
  switchedOn: 'Trimming is on for this profile',
  switchedOff: 'Trimming is off for this profile',
  historyStays: 'Results that were sent stay as they are, so the cache holds.',

  // Status
  on: 'Trimming is on',
  off: 'Trimming is off',
  saved: (state: string, tokens: number): string =>
    `${state} · about ${tokens.toLocaleString('en')} tokens saved in this session`,
  nothingYet: (state: string): string => `${state} · nothing trimmed in this session`,
  tool: 'Tool',
  results: 'Results trimmed',
  tokensSaved: 'Tokens saved',
  recurs: 'These are estimates. Each later request saves them again, at the cache price. Subagents are not counted.',
}
