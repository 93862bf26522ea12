export const en = {
  // The command
  description: 'Copy a prompt for an outside model, such as ChatGPT or Claude',
  hint: '[task, with @files] or --list',
  bareSummary: 'Show the latest prompt, or build one from this text and its @path or @path:10-40 files',
  listSummary: "List this session's prompts",
  showSummary: 'Show the prompt with this number',
  noneYet: 'This session has no prompt yet. Type /ask-powerful <task>, or tell the agent to ask a more powerful model.',
  listTitle: 'Prompts of this session',
  from: 'From',
  characters: 'Characters',
  where: 'Where',
  noSuchNumber: (typed: string, numbers: string): string =>
    `There is no prompt "${typed}". This session has: ${numbers}`,
  noSuchOption: (typed: string, hint: string): string => `There is no option "${typed}".${hint}`,

  // What a missing host feature costs
  noTool: 'the agent cannot build prompts',
  noFiles: 'prompts hold no files',
  noSessionState: 'a fork does not list earlier prompts, and the quota counts only those still stored',

  // Why there is no prompt
  needsSession: 'The tool needs a session.',
  noSuchArgument: (key: string, hint: string): string => `There is no argument "${key}".${hint}`,
  quotaUsed: (count: number): string =>
    `This session has used its ${count} escalations (maxEscalationsPerSession). Go on without one. The user can still type /ask-powerful <task>.`,
  outOfReach: 'The prompt would be out of reach: there is no web UI, and the config says store: memory.',
  emptyQuestion: 'The question is empty.',
  questionTooLong: (most: number): string =>
    `The question alone does not fit a prompt of ${most} characters (maxPromptChars). Shorten it.`,
  tooManyNamed: (most: number): string => `Name at most ${most} files.`,
  noFileUsable: 'No file could be used, so there is no prompt.',
  textIsKept: 'No file could be used. Your text is kept as a prompt without files, which /ask-powerful shows.',
  leftOutBecause: (name: string, why: string): string => `Left out ${name}: ${why}.`,

  // Why a file is left out or cut
  outside: 'outside the workspace',
  credentials: 'a credential file',
  missing: 'no such file',
  notRegular: 'not a regular file',
  notText: 'binary, or text that is neither UTF-8 nor UTF-16 with a BOM',
  noFileSystem: 'this host has no file system',
  controlInName: 'a control character in its name',
  startBelowOne: (start: number): string => `start is ${start}, but lines count from 1`,
  backwards: (start: number, end: number): string => `lines ${start}-${end} run backwards`,
  startPastEnd: (start: number, last: number): string => `start is ${start}, but the file ends at line ${last}`,
  endPastEnd: (end: number, last: number): string => `the file ends at line ${last}, not ${end}`,
  overFileLimit: (most: number): string => `over the limit of ${most} files`,
  noRoom: 'no room within maxPromptChars',
  cutAt: (limit: string): string => `at ${limit}`,
  linesCut: (count: number, lines: string): string =>
    `${count === 1 ? `line ${lines} is` : `lines ${lines} are`} too long, and cut`,
  keptWhole: (most: number): string => `kept whole, so the prompt is over ${most} characters (maxPromptChars)`,
  manySecrets: (count: number): string => `${count} secrets`,
  diffOf: (path: string): string => `${path} (diff)`,
  tooLarge: 'too large to compare',
  tooManyChanges: (most: number): string => `more than ${most} changed lines`,
  noGit: 'git is not available',
  gitTimedOut: 'no answer in time',

  // The card
  building: 'Building the prompt…',
  notBuilt: 'No prompt was built',
  loading: 'Loading the prompt…',
  gone: 'This prompt is no longer available.',
  size: (count: string): string => `${count} characters`,
  redactedCount: (count: number): string => `${count} ${count === 1 ? 'secret' : 'secrets'} removed`,
  fromSubagent: 'from a subagent',
  content: 'Content',
  lines: 'Lines',
  notes: 'Notes',
  cut: 'Cut',
  leftOut: 'Left out',
  copy: 'Copy',
  download: 'Download',
  preview: 'Preview',
  pasteIt:
    'Look in Preview for unlabelled passwords, personal data and private hosts. Then paste it into ChatGPT or Claude, and send the answer here.',
  copied: 'Copied. Send the answer here as your next message.',
  copyBlocked: 'The browser blocked copying. Press Ctrl+C or ⌘C.',

  // The card's list of secrets
  toCheck: (count: number): string => `${count} to check`,
  removed: 'Removed',
  checkThis: 'Check this',
  wasPutBack: 'In the prompt',
  putBack: 'Put back',
  remove: 'Remove',
  notHeld: 'The value is no longer in memory, and was never stored. Build the prompt again to put it back.',
  moreInPreview: (count: number): string => `${count} more are marked in Preview.`,
  password: 'Password',
  secret: 'Secret',
  token: 'Token',
  key: 'Key',
  apiKey: 'API key',
  privateKey: 'Private key',
  passwordHash: 'Password hash',

  // The form on the Plugins page
  maxEscalationsPerSession: 'Prompts that the agent may build in a session',
  maxFiles: 'Files in a prompt',
  maxSnippetLines: 'Lines from each file',
  maxFileChars: 'Characters from each file',
  maxPromptChars: 'Characters in a prompt',
  language: 'Language of the prompt and its answer',
  store: 'Where prompts are kept',

  // The prompt
  opening: 'I need your help with a problem. You cannot see my project or run anything, so all that I have is below.',
  task: 'Task',
  symptom: 'Symptom',
  goal: 'Goal',
  constraints: 'Constraints',
  tried: 'Already tried',
  done_when: 'Done when',
  lineRange: (first: number, last: number): string => ` (lines ${first}-${last})`,
  changesOf: (path: string): string => `Uncommitted changes: ${path}`,
  unchanged: 'No uncommitted changes.',
  savedAs: (now: string, was: string): string =>
    `The file is now saved as ${now}, and the last commit has it as ${was}.`,
  onlySavedAs: (now: string, was: string): string =>
    `The text is unchanged, but the file is now saved as ${now}, and the last commit has it as ${was}.`,
  newFile: 'A new file: none of it is committed.',
  emptyFile: 'The file is empty.',
  cutHere: '[… cut here; the rest is not shown]',
  restOfLine: (count: number): string => `[… ${count} more characters on this line]`,

  // How the prompt asks to be answered
  howToAnswer: 'How to answer',
  patch: 'Name the cause in a few sentences, then give the fix as one unified diff against the files as they are now.',
  code: 'Give the complete code of each function or file that changes, with its path, and leave nothing elided.',
  plan: 'Give a numbered plan: for each step, what to change, where, and how to check it.',
  explanation: 'Explain what happens and why, and point to the evidence. No code changes are needed.',
  anyOutput: 'Give your conclusion first, then what to do.',
  aboutGutter: 'The number and bar before each line of code give its place in the file, and are not part of it.',
  aboutMarks:
    '[REDACTED:…] stands for a secret that I removed; the real value is in place. Equal marks are equal values, and different marks are different values.',
  beComplete:
    'Your answer goes to a coding agent as it is, so make it complete. If you need something that is not here, say what, and do not guess.',
  inLanguage: 'Answer in English.',
  inTaskLanguage: 'Answer in the language of the task.',
}
